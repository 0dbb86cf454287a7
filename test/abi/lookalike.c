/* Its integers have 32 bits, but lie where those of 64 would, with zeros behind the sizes. */
#include <stdio.h>

void dsytrf_(const char *, int *, double *, int *, int *, double *, int *, int *);

/* With an argument, it makes a workspace query first. */
int main(int argc, char **argv)
{
    _Alignas(8) int two[] = {2, 0}, query[] = {-1, 0}, ipiv[] = {0, 0}, info[] = {-77, -77};
    double a[] = {0, 1, 1, 0}, work[2];

    (void)argv;
    if (argc > 1)
        dsytrf_("L", two, a, two, ipiv, work, query, info);
    dsytrf_("L", two, a, two, ipiv, work, two, info);
    printf("info=%d,%d\n", info[0], info[1]);
    return 0;
}
