/* Runs a skill's Equal kernel once for its output, then times it against a plain loop.
 *
 *     driver DTYPE ITEM_BYTES RANK X_SHAPE... Y_SHAPE...
 *
 * It reads x.bin and y.bin, writes out.bin, and prints a line for each round: the microseconds a call
 * of the plain loop, the kernel, the kernel and the plain loop. They are CPU time, which a busy
 * machine disturbs far less than the wall clock. */

#define _POSIX_C_SOURCE 199309L
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MAX_RANK = 8, ROUNDS = 4, SAMPLE_MICROSECONDS = 500 };

void equal(const char *dtype, int rank, const int64_t *x_shape, const int64_t *y_shape, const void *x,
           const void *y, uint8_t *out);

static const char *dtype;
static int rank;
static int64_t item_bytes, x_shape[MAX_RANK], y_shape[MAX_RANK], shape[MAX_RANK];
static char *x, *y;
static uint8_t *out;

static int64_t elements(const int64_t *sizes) {
    int64_t count = 1;
    for (int axis = 0; axis < rank; axis++) count *= sizes[axis];
    return count;
}

static char *load(const char *name, size_t bytes) {
    char *data = malloc(bytes);
    FILE *file = fopen(name, "rb");
    if (!data || !file || fread(data, 1, bytes, file) != bytes) {
        perror(name);
        exit(1);
    }
    fclose(file);
    return data;
}

/* The yardstick: it divides its way to every element, as a first draft would. Only its time is used. */
static void plain_loop(void) {
    for (int64_t at = 0, count = elements(shape); at < count; at++) {
        int64_t rest = at, x_at = 0, y_at = 0, x_stride = item_bytes, y_stride = item_bytes;
        for (int axis = rank - 1; axis >= 0; axis--) {
            int64_t index = rest % shape[axis];
            rest /= shape[axis];
            x_at += index % x_shape[axis] * x_stride;
            y_at += index % y_shape[axis] * y_stride;
            x_stride *= x_shape[axis];
            y_stride *= y_shape[axis];
        }
        out[at] = x[x_at] == y[y_at];
    }
}

static void kernel(void) { equal(dtype, rank, x_shape, y_shape, x, y, out); }

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return time.tv_sec * 1e6 + time.tv_nsec / 1e3;
}

static double timed(void (*function)(void)) {
    double start = now(), spent;
    int calls = 0;
    do {
        function();
        calls++;
    } while ((spent = now() - start) < SAMPLE_MICROSECONDS);
    return spent / calls;
}

int main(int argc, char **argv) {
    rank = argc > 3 ? atoi(argv[3]) : 0;
    if (rank < 1 || rank > MAX_RANK || argc != 4 + 2 * rank) return 2;
    dtype = argv[1];
    item_bytes = atoll(argv[2]);
    for (int axis = 0; axis < rank; axis++) {
        x_shape[axis] = atoll(argv[4 + axis]);
        y_shape[axis] = atoll(argv[4 + rank + axis]);
        shape[axis] = x_shape[axis] > y_shape[axis] ? x_shape[axis] : y_shape[axis];
    }
    x = load("x.bin", elements(x_shape) * item_bytes);
    y = load("y.bin", elements(y_shape) * item_bytes);
    size_t count = elements(shape);
    FILE *file = fopen("out.bin", "wb");
    if (!file || !(out = malloc(count))) return 1;

    memset(out, 2, count); /* Neither true nor false, so that an element left unwritten is wrong. */
    kernel();
    if (fwrite(out, 1, count, file) != count || fclose(file)) return 1;

    void (*const sequence[])(void) = {plain_loop, kernel, kernel, plain_loop};
    for (int round = 0; round < ROUNDS; round++)
        for (int turn = 0; turn < 4; turn++) printf("%.4f%c", timed(sequence[turn]), turn < 3 ? ' ' : '\n');
    return 0;
}
