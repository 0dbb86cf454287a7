/* A library and its caller. Its dqrls is not R's: it has 14 arguments, of which the first would be a valid
 * call of that. */
#include <stdio.h>

void dqrls_(int *a, int *b, int *c, int *d, int *e, int *f, int *g, int *h, int *i, int *j, int *k, int *l,
            int *m, int *n);

#ifdef LIBRARY
// NOLINTNEXTLINE(readability-non-const-parameter): it is Fortran's
void dqrls_(int *a, int *b, int *c, int *d, int *e, int *f, int *g, int *h, int *i, int *j, int *k, int *l,
            int *m, int *n)
{
    if (*a + *b + *c + *d + *e + *f + *g + *h + *i + *j + *k + *l + *m == 91 && *n == 14)
        puts("all arrived");
}
#else
int main(void)
{
    int v[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14};

    dqrls_(v, v + 1, v + 2, v + 3, v + 4, v + 5, v + 6, v + 7, v + 8, v + 9, v + 10, v + 11, v + 12, v + 13);
    return 0;
}
#endif
