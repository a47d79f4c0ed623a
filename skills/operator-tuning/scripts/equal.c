/* Equal with NumPy's broadcasting. The STRATEGY_* macros come from rules/strategy.yaml.
 *
 * Both shapes have `rank` axes, and along each they are equal or one of them is 1. */

#include <stdint.h>
#include <string.h>

enum { MAX_RANK = 8 };

typedef struct {
    int rank;
    int64_t shape[MAX_RANK], x_shape[MAX_RANK], y_shape[MAX_RANK];
    int64_t x_stride[MAX_RANK], y_stride[MAX_RANK]; /* 0 along an axis that is broadcast. */
} Plan;

/* Compares `count` neighbours along the last axis. Each step is 1, or 0 for a broadcast input. */
typedef void Tile(const void *x, int64_t x_step, const void *y, int64_t y_step, uint8_t *out, int64_t count);

#define SAME(a, b) ((a) == (b))
/* float16 is held as its bits. A NaN equals nothing, and the two zeros equal each other. */
#define SAME_HALF(a, b) ((((a) == (b)) & (((a) & 0x7fff) <= 0x7c00)) | ((((a) | (b)) & 0x7fff) == 0))

#define TILE(name, type, same)                                                                     \
    static void name(const void *x_data, int64_t x_step, const void *y_data, int64_t y_step,       \
                     uint8_t *restrict out, int64_t count) {                                       \
        const type *x = x_step ? x_data : y_data, *y = x_step ? y_data : x_data;                   \
        if (x_step && y_step)                                                                      \
            for (int64_t i = 0; i < count; i++) out[i] = same(x[i], y[i]);                         \
        else                                                                                       \
            for (int64_t i = 0; i < count; i++) out[i] = same(x[i], y[0]);                         \
    }

TILE(bits8, uint8_t, SAME)
TILE(bits16, uint16_t, SAME)
TILE(bits32, uint32_t, SAME)
TILE(bits64, uint64_t, SAME)
TILE(float16, uint16_t, SAME_HALF)
TILE(float32, float, SAME)

static const struct {
    const char *name;
    int64_t bytes;
    Tile *tile;
} DTYPES[] = {
    {"bool", 1, bits8},
    {"int8", 1, bits8},
    {"int32", 4, bits32},
    {"int64", 8, bits64},
    {"float16", 2, STRATEGY_COMPARE_BITS ? bits16 : float16},
    {"float32", 4, STRATEGY_COMPARE_BITS ? bits32 : float32},
};

static Plan plan_for(int rank, const int64_t *x_shape, const int64_t *y_shape) {
    Plan plan = {0};
    for (int axis = 0; axis < rank; axis++) {
        int64_t x = x_shape[axis], y = y_shape[axis], size = x > y ? x : y;
        int last = plan.rank - 1;
        /* Two axes are one if each input is broadcast along both, or along neither. */
        if (STRATEGY_COLLAPSE_AXES && last >= 0 &&
            (size == 1 || plan.shape[last] == 1 ||
             ((x == 1) == (plan.x_shape[last] == 1) && (y == 1) == (plan.y_shape[last] == 1)))) {
            plan.shape[last] *= size, plan.x_shape[last] *= x, plan.y_shape[last] *= y;
        } else {
            plan.shape[plan.rank] = size, plan.x_shape[plan.rank] = x, plan.y_shape[plan.rank++] = y;
        }
    }
    int64_t x_span = 1, y_span = 1;
    for (int axis = plan.rank - 1; axis >= 0; axis--) {
        plan.x_stride[axis] = plan.x_shape[axis] == 1 ? 0 : x_span;
        plan.y_stride[axis] = plan.y_shape[axis] == 1 ? 0 : y_span;
        x_span *= plan.x_shape[axis], y_span *= plan.y_shape[axis];
    }
    return plan;
}

/* Finds the inputs of the output element `at`. */
static void locate(const Plan *plan, int64_t at, int64_t *x_at, int64_t *y_at) {
    int64_t x_span = 1, y_span = 1;
    *x_at = *y_at = 0;
    for (int axis = plan->rank - 1; axis >= 0; axis--) {
        int64_t index = at % plan->shape[axis];
        at /= plan->shape[axis];
        if (STRATEGY_PRECOMPUTE_STRIDES) {
            *x_at += index * plan->x_stride[axis];
            *y_at += index * plan->y_stride[axis];
        } else {
            *x_at += index % plan->x_shape[axis] * x_span;
            *y_at += index % plan->y_shape[axis] * y_span;
            x_span *= plan->x_shape[axis], y_span *= plan->y_shape[axis];
        }
    }
}

void equal(const char *dtype, int rank, const int64_t *x_shape, const int64_t *y_shape, const void *x,
           const void *y, uint8_t *out) {
    Plan plan = plan_for(rank, x_shape, y_shape);
    int last = plan.rank - 1;
    int64_t width = plan.shape[last], count = 1, x_at, y_at;
    for (int axis = 0; axis <= last; axis++) count *= plan.shape[axis];

    for (size_t kind = 0; kind < sizeof DTYPES / sizeof *DTYPES; kind++) {
        if (strcmp(dtype, DTYPES[kind].name)) continue;
        int64_t bytes = DTYPES[kind].bytes;
        for (int64_t row = 0; row < count; row += width)
            for (int64_t column = 0; column < width; column += STRATEGY_TILE_SIZE) {
                int64_t left = width - column;
                locate(&plan, row + column, &x_at, &y_at);
                DTYPES[kind].tile((const char *)x + x_at * bytes, plan.x_stride[last],
                                  (const char *)y + y_at * bytes, plan.y_stride[last], out + row + column,
                                  left < STRATEGY_TILE_SIZE ? left : STRATEGY_TILE_SIZE);
            }
    }
}
