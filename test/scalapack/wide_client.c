/* Solves with LU on a grid of 2 x 1, through a ScaLAPACK that has integers of 64 bits. */
#include <stdint.h>

void blacs_get_(int64_t *, int64_t *, int64_t *), blacs_exit_(int64_t *);
void blacs_gridinit_(int64_t *, const char *, int64_t *, int64_t *);
void blacs_gridinfo_(int64_t *, int64_t *, int64_t *, int64_t *, int64_t *);
void pdgetrf_(int64_t *, int64_t *, double *, int64_t *, int64_t *, int64_t *, int64_t *, int64_t *);
void pdgetrs_(const char *, int64_t *, int64_t *, double *, int64_t *, int64_t *, int64_t *, int64_t *,
              double *, int64_t *, int64_t *, int64_t *, int64_t *);

enum { N = 16, BLOCK = 2, ROWS = N / 2 };

#define INTEGER(value) (&(int64_t){value})

/* Row i has its largest element in column N - 1 - i, and the solution is 1, 2, 3, ... */
int main(void)
{
    int64_t context = 0, row = 0, info = -1, ipiv[ROWS + BLOCK];
    double a[N][ROWS], b[ROWS] = {0};
    int wrong = 0;

    blacs_get_(INTEGER(-1), INTEGER(0), &context);
    blacs_gridinit_(&context, "R", INTEGER(2), INTEGER(1));
    blacs_gridinfo_(&context, INTEGER(0), INTEGER(0), &row, INTEGER(0));
    int64_t descriptor[] = {1, context, N, N, BLOCK, BLOCK, 0, 0, ROWS}, global[ROWS];

    for (int i = 0; i < ROWS; i++) {
        global[i] = ((int64_t)i / BLOCK * 2 + row) * BLOCK + i % BLOCK;
        for (int j = 0; j < N; j++) {
            a[j][i] = global[i] + j == N - 1 ? 50 : (double)((global[i] + 3) * (j + 1) % 3);
            b[i] += a[j][i] * (j + 1);
        }
    }
    pdgetrf_(INTEGER(N), INTEGER(N), *a, INTEGER(1), INTEGER(1), descriptor, ipiv, &info);
    wrong |= info != 0 || (row == 0 && ipiv[0] != N);
    pdgetrs_("N", INTEGER(N), INTEGER(1), *a, INTEGER(1), INTEGER(1), descriptor, ipiv, b, INTEGER(1),
             INTEGER(1), descriptor, &info);
    for (int i = 0; i < ROWS; i++) {
        const double error = b[i] - (double)(global[i] + 1);
        wrong |= info != 0 || !(error * error < 1e-24);
    }
    blacs_exit_(INTEGER(0));
    return wrong;
}
