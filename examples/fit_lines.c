/* Fits a straight line to each of 50,000 series, in one call.
 *
 *     cc fit_lines.c -lhoist -Wl,--no-as-needed -llapack
 */
#include <hoist.h>
#include <stdio.h>

enum { SERIES = 50000, POINTS = 12, TERMS = 2 };

static double design[SERIES][POINTS][TERMS], values[SERIES][POINTS];

int main(int argc, char **argv)
{
    const int count = argc > 1 && argv[1][0] == '-' ? 20 : SERIES; /* any option asks for a short run */
    int wrong = 0;

    for (int s = 0; s < count; s++)
        for (int t = 0; t < POINTS; t++) {
            design[s][t][0] = 1;
            design[s][t][1] = t;
            values[s][t] = 2 + s * t;
        }

    const hoist_batch batch = {.precision = HOIST_DOUBLE, .count = count};
    const hoist_array a = {design, .stride = POINTS * TERMS, .ld = TERMS, .row_major = 1};
    const hoist_array b = {values, .stride = POINTS, .ld = POINTS}, no_tau = {0};
    const hoist_status status = hoist_gels_batch(&batch, 'N', POINTS, TERMS, 1, a, no_tau, b);
    if (status != HOIST_OK) {
        fprintf(stderr, "hoist: %s\n", hoist_status_text(status));
        return 1;
    }

    /* Each series now begins with its intercept and its slope. */
    for (int s = 0; s < count; s++)
        wrong += !(values[s][1] > s - 1e-6 && values[s][1] < s + 1e-6);
    printf("%d lines, %d wrong\n", count, wrong);
    return wrong > 0;
}
