#include "calls.h"

#include <ctype.h>
#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/lapack.h"
#include "support/routes.h"

enum { SPARE_ROWS = 3 };

static const char *const names[] = {"dgeqrf_", "dgels_", "dsytrd_", "dsytrf_"};

/* With spare rows below it. */
static Dense nans(int m, int n)
{
    Dense a = zeros(m + SPARE_ROWS, n);
    for (size_t i = 0; i < stored_bytes(a) / sizeof(double); i++)
        a.data[i] = NAN;
    a.m = m;
    return a;
}

bool is_upper(const Call *call)
{
    return toupper(call->option) == 'U';
}

static Dense right_hand_sides(char trans, Dense a, int nrhs)
{
    const Dense b = nans(most(a.m, a.n), nrhs);
    uint64_t seed = UINT64_MAX; /* that of no matrix */
    for (int j = 0; j < nrhs; j++)
        for (int i = 0; i < (toupper(trans) == 'N' ? a.m : a.n); i++)
            *at(b, i, j) = uniform(&seed);
    return b;
}

Call new_call(Routine routine, char option, Dense a, int nrhs)
{
    const int order = least(a.m, a.n);
    const int least_work[] = {[GEQRF] = a.n, [GELS] = order + most(order, nrhs), [SYTRD] = 1, [SYTRF] = 1};
    const Call call = {.routine = routine,
                       .option = option,
                       .a = nans(a.m, a.n),
                       .b = right_hand_sides(option, a, nrhs),
                       .d = nans(routine == SYTRD ? order : 0, 1),
                       .e = nans(routine == SYTRD ? most(order - 1, 0) : 0, 1),
                       .tau = nans(routine == GEQRF   ? order
                                   : routine == SYTRD ? most(order - 1, 0)
                                                      : 0,
                                   1),
                       .ipiv = allocate((size_t)order + 1, sizeof(int)),
                       .work = nans(most(least_work[routine], 1), 1),
                       .lwork = most(least_work[routine], 1),
                       .info = -99};

    for (int j = 0; j < a.n; j++) {
        const int first = toupper(option) == 'L' ? j : 0, end = is_upper(&call) ? j + 1 : a.m;
        memcpy(at(call.a, first, j), at(a, first, j), sizeof(double) * (size_t)(end - first));
    }
    release(a);
    return call;
}

static size_t ipiv_bytes(const Call *call)
{
    return sizeof(int) * ((size_t)least(call->a.m, call->a.n) + 1);
}

Call copy_call(const Call *call)
{
    Call copy = *call;
    copy.a = copy_of(call->a);
    copy.b = copy_of(call->b);
    copy.d = copy_of(call->d);
    copy.e = copy_of(call->e);
    copy.tau = copy_of(call->tau);
    copy.work = copy_of(call->work);
    copy.ipiv = memcpy(allocate(ipiv_bytes(call), 1), call->ipiv, ipiv_bytes(call));
    return copy;
}

void release_call(Call *call)
{
    release(call->a);
    release(call->b);
    release(call->d);
    release(call->e);
    release(call->tau);
    release(call->work);
    free(call->ipiv);
}

Call variant(int number, uint64_t seed)
{
    static const struct {
        Routine routine;
        char option;
        bool wide;
    } variants[VARIANTS] = {{GEQRF, ' ', false}, {GEQRF, ' ', true}, {GELS, 'N', false},  {GELS, 'N', true},
                            {GELS, 'T', false},  {GELS, 'T', true},  {SYTRD, 'L', false}, {SYTRD, 'U', false},
                            {SYTRF, 'L', false}, {SYTRF, 'U', false}};
    const Routine routine = variants[number].routine;
    const int n =
        routine == SYTRD ? sizes()->sytrd_tail + 3 * sizes()->sytrd_block : 2 * sizes()->qr_block + 7;
    const int other = routine == SYTRD || routine == SYTRF ? n : n + n / 2;
    const Dense a = variants[number].wide ? random_matrix(n, other, seed) : random_matrix(other, n, seed);

    if (other == n)
        symmetrize(a);
    const Call call = new_call(routine, variants[number].option, a, routine == GELS ? 3 : 0);
    describe_call(&call, seed);
    return call;
}

typedef struct {
    Geqrf *geqrf;
    Gels *gels;
    Sytrd *sytrd;
    Sytrf *sytrf;
} Library;

static void run_in(Library library, Call *c)
{
    switch (c->routine) {
    case GEQRF:
        library.geqrf(&c->a.m, &c->a.n, c->a.data, &c->a.ld, c->tau.data, c->work.data, &c->lwork, &c->info);
        break;
    case GELS:
        library.gels(&c->option, &c->a.m, &c->a.n, &c->b.n, c->a.data, &c->a.ld, c->b.data, &c->b.ld,
                     c->work.data, &c->lwork, &c->info);
        break;
    case SYTRD:
        library.sytrd(&c->option, &c->a.n, c->a.data, &c->a.ld, c->d.data, c->e.data, c->tau.data,
                      c->work.data, &c->lwork, &c->info);
        break;
    case SYTRF:
        library.sytrf(&c->option, &c->a.n, c->a.data, &c->a.ld, c->ipiv, c->work.data, &c->lwork, &c->info);
        break;
    }
}

void run(Call *call)
{
    run_in((Library){dgeqrf_, dgels_, dsytrd_, dsytrf_}, call);
}

void run_next_lapack(Call *call)
{
    Dl_info lapack;
    Library library;

    dladdr(dlsym(RTLD_DEFAULT, "dgeqr2_"), &lapack);
    void *handle = dlopen(lapack.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    void *const addresses[] = {dlsym(handle, names[GEQRF]), dlsym(handle, names[GELS]),
                               dlsym(handle, names[SYTRD]), dlsym(handle, names[SYTRF])};
    memcpy(&library, (const void *)addresses, sizeof library);
    run_in(library, call);
    dlclose(handle);
}

void describe_call(const Call *call, uint64_t seed)
{
    describe("%s '%c' m=%d n=%d nrhs=%d seed=%llu", names[call->routine], call->option, call->a.m, call->a.n,
             call->b.n, (unsigned long long)seed);
}

bool same_results(const Call *a, const Call *b)
{
    return a->info == b->info && same_bits(a->a, b->a) && same_bits(a->b, b->b) && same_bits(a->d, b->d) &&
           same_bits(a->e, b->e) && same_bits(a->tau, b->tau) && memcmp(a->ipiv, b->ipiv, ipiv_bytes(a)) == 0;
}

void run_and_check(Call *call)
{
    Call before = copy_call(call);
    run(call);
    EXPECT(last_call_logged("route=gpu"));
    expect_right(&before, call);
    release_call(&before);
}

void check_case(Routine routine, char option, Dense a, int nrhs, uint64_t seed)
{
    Call call = new_call(routine, option, a, nrhs);
    describe_call(&call, seed);
    run_and_check(&call);
    EXPECT(call.info == 0);
    release_call(&call);
}
