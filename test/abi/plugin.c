/* A caller of LAPACK. Each of its integers has a neighbour that shows a read or a write of the wrong width.
 */
#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#include "mock.h"

enum { ROUTINES = 4, NEIGHBOUR = -77 };

#define ONE_INTEGER(value) ((INTEGER[]){value, NEIGHBOUR})

/* Without the hidden lengths. */
Geqrf SPELLED(dgeqrf);
void SPELLED(dgels)(const char *, void *, void *, void *, void *, void *, void *, void *, void *, void *,
                    void *);
void SPELLED(dsytrd)(const char *, void *, void *, void *, void *, void *, void *, void *, void *, void *);
void SPELLED(dsytrf)(const char *, void *, void *, void *, void *, void *, void *, void *);

static void tail_call(void *m, void *n, void *a, void *lda, void *tau, void *work, void *lwork, void *info)
{
    SPELLED(dgeqrf)(m, n, a, lda, tau, work, lwork, info);
#ifdef NO_TAIL_CALL
    fflush(stdout);
#endif
}

#ifdef LINKS_TO_TAIL_CALL
Geqrf exported_tail_call;
#define RELAYED exported_tail_call
#else
#define RELAYED function
#endif

#ifdef EXPORTS_TAIL_CALL
__attribute__((alias("tail_call"))) Geqrf exported_tail_call;
#endif

/* Another plugin's tail call returns to this one. */
static void relay(__attribute__((unused)) Geqrf *function, void **a)
{
    RELAYED(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7]);
    fflush(stdout);
}

static bool near(double a, double b)
{
    return a - b < 1e-14 && b - a < 1e-14;
}

static void exercise(Trampoline *trampoline)
{
    INTEGER *one = ONE_INTEGER(1), *two = ONE_INTEGER(2), ipiv[] = {9, 9, NEIGHBOUR}, info[ROUTINES][2];
    double qr[] = {3, 4}, fit[] = {3, 4}, b[] = {6, 8}, tridiagonal[] = {1, 2, 2, 3}, ldl[] = {0, 1, 1, 0};
    double tau[2] = {0}, d[2] = {0}, e = 0, work[ROUTINES][2] = {{0}};

    for (int i = 0; i < ROUTINES; i++)
        info[i][0] = info[i][1] = NEIGHBOUR;
    if (trampoline)
        trampoline(tail_call, (void *[]){two, one, qr, two, tau, work[0], two, info[0]});
    else
        SPELLED(dgeqrf)(two, one, qr, two, tau, work[0], two, info[0]);
    SPELLED(dgels)("N", two, one, one, fit, two, b, two, work[1], two, info[1]);
    SPELLED(dsytrd)("L", two, tridiagonal, two, d, &e, &tau[1], work[2], two, info[2]);
    SPELLED(dsytrf)("L", two, ldl, two, ipiv, work[3], two, info[3]);

    const int id = (int)work[0][0];
    bool forwarded = tau[0] == 0;
    bool offloaded = near(tau[0], 1.6) && near(b[0], 2) && d[1] == 3 && e == 2 && ipiv[0] == -2 &&
                     ipiv[1] == -2 && ipiv[2] == NEIGHBOUR;
    for (int i = 0; i < ROUTINES; i++) {
        const bool reached = work[i][0] == id && info[i][1] == NEIGHBOUR;
        forwarded &= reached && info[i][0] == id;
        offloaded &= reached && info[i][0] == 0;
    }
    printf("%s:%d\n", forwarded ? "forwarded" : offloaded ? "offloaded" : "wrong", id);
}

static void pretend(int n, long calls)
{
    INTEGER order = n, info;
    double nothing;
    for (long i = 0; i < calls; i++)
        SPELLED(dgeqrf)(&order, &order, &nothing, &order, &nothing, &nothing, &order, &info);
}

__attribute__((weak)) void SPELLED(dgels_batch_strided)(const char *, void *, void *, void *, void *, void *,
                                                        void *, void *, void *, void *, void *, void *);

static void batch(void)
{
    INTEGER *one = ONE_INTEGER(1), *two = ONE_INTEGER(2), *four = ONE_INTEGER(4),
            info[] = {NEIGHBOUR, NEIGHBOUR, NEIGHBOUR};
    double a[] = {2, 0, 0, 1, 1, 0, 0, 0}, b[] = {6, 1, 1, 1};

    SPELLED(dgels_batch_strided)("N", two, two, one, a, two, four, b, two, two, two, info);
    printf("info=%d,%d,%d x=%g\n", (int)info[0], (int)info[1], (int)info[2], b[0]);
}

static void factor(void)
{
    INTEGER *two = ONE_INTEGER(2), ipiv[] = {9, 9, NEIGHBOUR}, info[] = {NEIGHBOUR, NEIGHBOUR};
    double a[] = {0, 1, 1, 0}, work[2];

    SPELLED(dsytrf)("L", two, a, two, ipiv, work, two, info);
    printf("ipiv=%d,%d,%d info=%d,%d\n", (int)ipiv[0], (int)ipiv[1], (int)ipiv[2], (int)info[0],
           (int)info[1]);
}

#ifdef CALLS_IN_CONSTRUCTOR
static void *exercise_in_thread(void *unused)
{
    exercise(NULL);
    return unused;
}

/* As an OpenMP loop in a static initializer does. */
__attribute__((constructor)) static void construct(void)
{
    pthread_t thread;

    pthread_create(&thread, NULL, exercise_in_thread, NULL);
    pthread_join(thread, NULL);
}
#endif

const Plugin plugin = {exercise, pretend, batch, factor, relay};
