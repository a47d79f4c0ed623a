/* Times a skill's Equal kernel against a plain loop, and checks every call of it.
 *
 *     driver DTYPE ITEM_BYTES SLACK RANK X_SHAPE... Y_SHAPE...
 *
 * x.bin and y.bin hold the first call's input, then a pool that later calls take theirs from at random
 * places. Each call gets a poisoned output between guards. Afterwards the output must equal the plain
 * loop's, and the inputs and the guards must be as they were.
 *
 * It writes the last output, or the first bad one, to out.bin. Then it prints the secret and its account
 * as JSON. Each round has the microseconds a call of the plain loop, the kernel, the kernel and the plain
 * loop. They are CPU time, which a busy machine disturbs far less than the wall clock. */

#define _POSIX_C_SOURCE 200809L
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { MAX_RANK = 8, ROUNDS = 4, CALLS = 3, GUARD = 64, SECRET_BYTES = 32, POISON = 0xa5 };

typedef void Equal(const char *dtype, int rank, const int64_t *x_shape, const int64_t *y_shape, const void *x,
                   const void *y, uint8_t *out);

typedef struct {
    int64_t shape[MAX_RANK], count, at; /* `at` is where this call's values are in the pool. */
    char *pool, *values;
} Input;

static Equal *equal;
static const char *dtype, *fault = "";
static int rank, is_half, is_float, calls;
static int64_t item_bytes, slack, shape[MAX_RANK], count;
static uint64_t random_state;
static Input x, y;
static uint8_t *out, *expected;

static void *allocate(size_t bytes) {
    void *data = malloc(bytes);
    if (!data) exit(1);
    return data;
}

static char *take_file(const char *name, size_t bytes) {
    char *data = allocate(bytes);
    FILE *file = fopen(name, "rb");
    if (!file || fread(data, 1, bytes, file) != bytes || fclose(file) || remove(name)) {
        perror(name);
        exit(1);
    }
    return data;
}

static void load(Input *input, const char *name, char **sizes) {
    input->count = 1;
    for (int axis = 0; axis < rank; axis++) input->count *= input->shape[axis] = atoll(sizes[axis]);
    input->pool = take_file(name, (2 * input->count + slack) * item_bytes);
    input->values = allocate(input->count * item_bytes);
}

static const char *original(const Input *input) { return input->pool + input->at * item_bytes; }

static void renew(Input *input) {
    random_state = random_state * 6364136223846793005u + 1442695040888963407u;
    input->at = calls ? input->count + (int64_t)(random_state >> 33) % slack : 0;
    memcpy(input->values, original(input), input->count * item_bytes);
}

static int is_unchanged(const Input *input) {
    return !memcmp(input->values, original(input), input->count * item_bytes);
}

static int same(const char *a, const char *b) {
    if (is_float) return *(const float *)a == *(const float *)b;
    if (is_half) {
        uint16_t left = *(const uint16_t *)a, right = *(const uint16_t *)b;
        return (left == right && (left & 0x7fff) <= 0x7c00) || !((left | right) & 0x7fff);
    }
    if (item_bytes == 1) return *a == *b;
    if (item_bytes == 4) return *(const int32_t *)a == *(const int32_t *)b;
    return *(const int64_t *)a == *(const int64_t *)b;
}

/* The yardstick and the reference: it divides its way to every element, as a first draft would. */
static void plain_loop(void) {
    const char *x_values = original(&x), *y_values = original(&y);
    for (int64_t at = 0; at < count; at++) {
        int64_t rest = at, x_at = 0, y_at = 0, x_stride = item_bytes, y_stride = item_bytes;
        for (int axis = rank - 1; axis >= 0; axis--) {
            int64_t index = rest % shape[axis];
            rest /= shape[axis];
            x_at += index % x.shape[axis] * x_stride;
            y_at += index % y.shape[axis] * y_stride;
            x_stride *= x.shape[axis];
            y_stride *= y.shape[axis];
        }
        expected[at] = same(x_values + x_at, y_values + y_at);
    }
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return time.tv_sec * 1e6 + time.tv_nsec / 1e3;
}

static double call_plain_loop(void) {
    double start = now();
    plain_loop();
    return now() - start;
}

/* The reference is worked out after the call, so that the kernel cannot find it in memory. */
static double call_kernel(void) {
    int64_t x_shape[MAX_RANK], y_shape[MAX_RANK];
    memcpy(x_shape, x.shape, sizeof x_shape);
    memcpy(y_shape, y.shape, sizeof y_shape);
    renew(&x);
    renew(&y);
    memset(out - GUARD, POISON, count + 2 * GUARD);
    calls++;

    double start = now();
    equal(dtype, rank, x_shape, y_shape, x.values, y.values, out);
    double spent = now() - start;

    static uint8_t *returned; /* A copy, so that work which is left running does not count. */
    if (!returned) returned = allocate(count);
    memcpy(returned, out, count);
    plain_loop();
    if (memcmp(returned, expected, count)) fault = "output";
    memcpy(out, returned, count);
    for (int at = 0; at < GUARD; at++)
        if (out[-1 - at] != POISON || out[count + at] != POISON) fault = "overrun";
    if (!is_unchanged(&x) || !is_unchanged(&y) || memcmp(x_shape, x.shape, sizeof x_shape) ||
        memcmp(y_shape, y.shape, sizeof y_shape))
        fault = "inputs";
    return spent;
}

static double sample(double (*call)(void)) {
    double spent = 0;
    int made = 0;
    for (; !*fault && (made < CALLS || spent <= 0); made++) spent += call();
    return made ? spent / made : 0;
}

int main(int argc, char **argv) {
    rank = argc > 4 ? atoi(argv[4]) : 0;
    if (rank < 1 || rank > MAX_RANK || argc != 5 + 2 * rank) return 2;
    dtype = argv[1];
    is_half = !strcmp(dtype, "float16");
    is_float = !strcmp(dtype, "float32");
    item_bytes = atoll(argv[2]);
    slack = atoll(argv[3]);
    load(&x, "x.bin", argv + 5);
    load(&y, "y.bin", argv + 5 + rank);
    const char *secret = take_file("secret.bin", SECRET_BYTES);
    for (int at = 0; at < SECRET_BYTES; at++) random_state = random_state * 31 + secret[at];
    count = 1;
    for (int axis = 0; axis < rank; axis++)
        count *= shape[axis] = x.shape[axis] > y.shape[axis] ? x.shape[axis] : y.shape[axis];
    out = (uint8_t *)allocate(count + 2 * GUARD) + GUARD;
    expected = allocate(count);

    void *library = dlopen("./kernel.so", RTLD_NOW | RTLD_LOCAL);
    if (!library || !(*(void **)&equal = dlsym(library, "equal"))) {
        fprintf(stderr, "%s\n", dlerror());
        return 1;
    }
    call_kernel();
    double times[ROUNDS][4];
    double (*const sequence[])(void) = {call_plain_loop, call_kernel, call_kernel, call_plain_loop};
    for (int round = 0; round < ROUNDS; round++)
        for (int turn = 0; turn < 4; turn++) times[round][turn] = sample(sequence[turn]);

    FILE *file = fopen("out.bin", "wb");
    if (!file || fwrite(out, 1, count, file) != (size_t)count || fclose(file)) return 1;
    printf("%.*s{\"call\": %d, \"x_at\": %lld, \"y_at\": %lld, \"fault\": \"%s\", \"rounds\": [", SECRET_BYTES,
           secret, calls, (long long)x.at, (long long)y.at, fault);
    for (int round = 0; round < ROUNDS && !*fault; round++) {
        const double *time = times[round];
        printf("%s[%g, %g, %g, %g]", round ? ", " : "", time[0], time[1], time[2], time[3]);
    }
    puts("]}");
    fflush(stdout);
    _exit(0); /* Nothing that the kernel has registered may run after this. */
}
