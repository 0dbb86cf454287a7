#include "batches.h"

#include <ctype.h>
#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "routines/svd/svd.h"
#include "support/products.h"

static bool as_batch(void)
{
    return getenv("TEST_AS_BATCH") != NULL;
}

bool goes_the_tested_way(Routine routine)
{
    const char *way = getenv("TEST_WAY");

    return !way || has(routine, strstr(way, "streamed") ? OUT_OF_CORE : MULTI_GPU);
}

bool went_the_tested_way(const char *line)
{
    const char *way = getenv("TEST_WAY");
    return !way || strstr(line, way);
}

static bool is_chosen(Choice choice, Routine routine)
{
    const Routine *listed = choice.list;

    while (listed && *listed != routine && *listed != ROUTINES)
        listed++;
    return (!listed || *listed == routine) && (!choice.trait || has(routine, choice.trait)) &&
           is_tested_family(record_of(routine)->family) && (!as_batch() || has(routine, BATCHED)) &&
           goes_the_tested_way(routine);
}

static Shape first_from(Choice choice, Routine routine, Precision precision)
{
    const char *wanted = getenv("TEST_PRECISIONS");

    for (; routine < ROUTINES; routine++, precision = 0)
        for (; precision < PRECISIONS; precision++)
            if ((!wanted || strchr(wanted, PRECISION_LETTERS[precision])) && exists_in(routine, precision) &&
                is_chosen(choice, routine))
                return plain_shape(routine, precision);
    return plain_shape(ROUTINES, 0);
}

Shape first_variant(Choice choice)
{
    return first_from(choice, 0, 0);
}

/* One wheel of an odometer. False if it has come round. */
static bool turn(char *option, bool taken, char first, char second)
{
    *option = (char)(taken && *option == first ? second : first);
    return *option == second;
}

static bool turn_trans(Shape s, char *trans, bool taken)
{
    const char last = is_complex(s.precision) && !s.symmetric ? 'C' : 'T';

    if (!taken || !has(s.routine, ANY_TRANS) || last == 'T')
        return turn(trans, taken, 'N', last);
    *trans = (char)(*trans == 'N' ? 'T' : *trans == 'T' ? 'C' : 'N');
    return *trans != 'N';
}

static bool turn_jobs(Shape *s)
{
    const char *const jobs = record_of(s->routine)->jobs,
                      *own = jobs ? strstr(jobs, (char[]){s->jobu, s->jobvt, '\0'}) : NULL;

    if (!own)
        return false;
    own = own[2] ? own + 3 : jobs;
    s->jobu = own[0];
    s->jobvt = own[1];
    return own != jobs;
}

static Shape next_listed_options(Choice choice, Shape s)
{
    const Name own = options_of(s);
    const char *const next = strstr(record_of(s.routine)->options, own.text) + strlen(own.text);

    return *next ? with_options(s, next + 1) : first_from(choice, s.routine, s.precision + 1);
}

static Shape next_options(Choice choice, Shape s)
{
    if (record_of(s.routine)->options)
        return next_listed_options(choice, s);
    if (s.routine == STEDC && s.jobz != 'N') {
        s.jobz = s.jobz == 'V' ? 'I' : 'N';
        return s;
    }
    if (turn(&s.jobz, takes(s, ARG_JOBZ), 'V', 'N') || turn(&s.side, takes(s, ARG_SIDE), 'L', 'R') ||
        turn(&s.uplo, takes(s, ARG_UPLO), 'L', 'U') || turn_trans(s, &s.trans, takes(s, ARG_TRANS)) ||
        turn_trans(s, &s.transb, takes(s, ARG_TRANSB)) || turn(&s.diag, takes(s, ARG_DIAG), 'N', 'U') ||
        turn(&s.norm, takes(s, ARG_NORM), 'O', 'I') || turn(&s.vect, takes(s, ARG_VECT), 'Q', 'P') ||
        turn_jobs(&s))
        return s;
    s.symmetric = !s.symmetric && is_complex(s.precision) && has(s.routine, COMPLEX_SYMMETRIC);
    return s.symmetric ? s : first_from(choice, s.routine, s.precision + 1);
}

/* Ranges, types and scalars would multiply the variants, so they only take turns. */
Shape next_variant(Choice choice, Shape shape)
{
    Shape s = next_options(choice, shape);
    const int number = (int)s.precision + (s.uplo == 'U') + 2 * (s.jobz == 'N');

    s.range = "AIV"[number % 3];
    s.itype = 1 + (number + (int)s.precision) % 3;
    s.alpha = (number + (s.trans != 'N') + (s.side == 'R')) % 2 ? complex_number(0.75, -0.5) : 1;
    s.beta = (Number[]){0, 1, complex_number(-1.25, 0.25)}[(number + s.trans + s.transb + s.side / 2) % 3];
    return s;
}

void describe_case(Shape s, uint64_t seed)
{
    if (has(s.routine, EIGEN))
        describe("%s itype=%d jobz=%c range=%c uplo=%c n=%d il=%d iu=%d seed=%llu", name_of(s).text, s.itype,
                 s.jobz, s.range, s.uplo, s.n, s.il, s.iu, (unsigned long long)seed);
    else if (record_of(s.routine)->options || takes(s, ARG_ILO))
        describe("%s options=%s m=%d n=%d ilo=%d ihi=%d seed=%llu", name_of(s).text, options_of(s).text, s.m,
                 s.n, s.ilo, s.ihi, (unsigned long long)seed);
    else if (record_of(s.routine)->jobs || takes(s, ARG_VECT))
        describe("%s jobs=%c%c range=%c vect=%c side=%c uplo=%c trans=%c m=%d n=%d k=%d seed=%llu",
                 name_of(s).text, s.jobu, s.jobvt, s.range, s.vect, s.side, s.uplo, s.trans, s.m, s.n, s.k,
                 (unsigned long long)seed);
    else if (takes(s, ARG_ALPHA) || takes(s, ARG_DIAG) || takes(s, ARG_NORM))
        describe("%s side=%c uplo=%c trans=%c%c diag=%c norm=%c m=%d n=%d k=%d alpha=%g beta=%g seed=%llu",
                 name_of(s).text, s.side, s.uplo, s.trans, s.transb, s.diag, s.norm, s.m, s.n, s.k,
                 creal(s.alpha), creal(s.beta), (unsigned long long)seed);
    else
        describe("%s side=%c uplo=%c trans=%c m=%d n=%d k=%d l=%d nb=%d nrhs=%d seed=%llu", name_of(s).text,
                 s.side, s.uplo, s.trans, s.m, s.n, s.k, s.l, s.nb, s.nrhs, (unsigned long long)seed);
}

Call start_case(Shape s, uint64_t seed)
{
    describe_case(s, seed);
    return new_call(s, GUARDED, seed);
}

Call small_case(Shape shape, uint64_t seed)
{
    return start_case(sized(shape, 42, 27), seed);
}

void offload(Call *call)
{
    if (as_batch() && has(call->shape.routine, BATCHED)) {
        run_as_batch(call, 1, next_layout());
        return;
    }
    run(call);
    const char *line = last_log_line();
    EXPECT(strstr(line, "route=gpu") &&
           (!goes_the_tested_way(call->shape.routine) || went_the_tested_way(line)));
}

/* Puts the old values back where the call may write, and compares all bits. */
static bool only_results_written(const Call *before, const Call *after)
{
    Call undone = copy_call(after);

    for (Slot slot = 0; slot < SLOTS; slot++) {
        const Region region = before->arrays[slot].written;
        const Dense from = view(before, slot), to = view(&undone, slot);
        for (int j = 0; j < region.n; j++)
            for (int i = rows_in(region, j).first, end = rows_in(region, j).end; i < end; i++)
                memcpy(part(to, i, j, 1, 1).data, part(from, i, j, 1, 1).data, element_bytes(to.precision));
    }
    if (!has(before->shape.routine, GIVEN_PIVOTS))
        memcpy(undone.ipiv, before->ipiv, pivot_bytes(before) - sizeof(int));
    undone.shape = before->shape;
    undone.info = before->info;
    undone.found = before->found;

    const Array *work = &before->arrays[WORK];
    const bool same = same_results(before, &undone) &&
                      memcmp(work->stored.data, undone.arrays[WORK].stored.data, stored_bytes(work)) == 0;
    release_call(&undone);
    return same;
}

/* A residual says little about values without vectors, and the reference is quick up to this order. */
enum { MOST_COMPARED_ORDER = 150 };

/* An estimate is as well determined as a solution is. */
static void compare_estimates(const Call *before, const Call *after)
{
    compare_with_reference(before, after,
                           30 * epsilon(before->shape.precision) / creal(get(view(after, D), 0, 0)));
}

static bool has_values_alone(Shape s)
{
    if (takes(s, ARG_JOBZ))
        return !wants_vectors(s);
    if (takes(s, ARG_JOBVR))
        return toupper(s.jobvl) == 'N' && toupper(s.jobvr) == 'N';
    if (takes(s, ARG_COMPZ))
        return toupper(s.compz) == 'N';
    return takes(s, ARG_JOBU) && job_for_side(s, false) == 'N' && job_for_side(s, true) == 'N';
}

void expect_right(const Call *before, const Call *after)
{
    if (has_values_alone(before->shape) && before->shape.n <= MOST_COMPARED_ORDER)
        compare_with_reference(before, after, tolerance(before->shape));
    if (has(before->shape.routine, ESTIMATOR))
        compare_estimates(before, after);
    EXPECT(only_results_written(before, after));
    EXPECT(!takes(before->shape, ARG_INFO) || after->info >= 0);
    EXPECT(!takes(before->shape, ARG_LWORK) || creal(get(view(after, WORK), 0, 0)) >= before->lwork);
    EXPECT_AT_MOST(residual_of(before, after), tolerance(before->shape));
}

void run_and_check(Call *call)
{
    Call before = copy_call(call);
    offload(call);
    expect_right(&before, call);
    release_call(&before);
}

void check_call(Call call)
{
    run_and_check(&call);
    EXPECT(call.info <= 0);
    release_call(&call);
}

void check_case(Shape shape, uint64_t seed)
{
    check_call(start_case(shape, seed));
}

static const char *lapack_file(void)
{
    Dl_info lapack;
    dladdr(dlsym(RTLD_DEFAULT, "dgeqr2_"), &lapack);
    return lapack.dli_fname;
}

void run_reference(Call *call)
{
    static void *handle;

    if (!handle)
        handle = dlmopen(LM_ID_NEWLM, lapack_file(), RTLD_NOW);
    if (!handle) {
        printf("%s\n", dlerror());
        exit(EXIT_FAILURE);
    }
    run_in(handle, call);
}

void run_next_lapack(Call *call)
{
    void *handle = dlopen(lapack_file(), RTLD_LAZY | RTLD_NOLOAD);
    run_in(handle, call);
    dlclose(handle);
}

/* From the left, the reference's tpmlqt reads the corner of V that it should ignore. Its latrd leaves the
 * imaginary part of A(n, n) as it was, and its hecon reads those of pivots of order 2. */
static void clear_ignored_input(Call *call)
{
    const Dense v = view(call, V), a = view(call, A);

    if (call->shape.routine == LATRD)
        set(a, 0, 0, creal(get(a, 0, 0)));
    for (int i = 0; i < a.n && call->shape.routine == SYCON && !call->shape.symmetric; i++)
        set(a, i, i, creal(get(a, i, i)));
    for (int j = 0; j < v.n && takes(call->shape, ARG_T); j++)
        for (int i = rows_in(call->arrays[V].read, j).end; i < v.m; i++)
            set(v, i, j, 0);
}

/* The vectors' signs are free. An eigenvalue's error is relative to the largest, for which A's norm stands in
 * if only some are wanted. */
static void compare_eigenvalues(const Call *before, const Call *after, const Call *reference, double bound)
{
    const Dense w = eigenvalues_of(after), expected = eigenvalues_of(reference);
    double size = w.m < before->shape.n ? triangle_norm(view(before, A)) / sqrt(before->shape.n) : 0;

    EXPECT(w.m == expected.m);
    for (int i = 0; i < expected.m; i++)
        size = fmax(size, cabs(get(expected, i, 0)));
    for (int i = 0; i < least(w.m, expected.m); i++)
        EXPECT_AT_MOST(cabs(get(w, i, 0) - get(expected, i, 0)), bound * size);
    EXPECT_AT_MOST(distance_in(view(after, B), view(reference, B), after->arrays[B].written), bound);
}

static void compare_arrays(const Call *after, const Call *reference, double bound)
{
    EXPECT(memcmp(after->ipiv, reference->ipiv, pivot_bytes(after)) == 0 && after->found == reference->found);
    for (Slot slot = 0; slot < WORK; slot++) {
        /* Without a solution, B has no more rows than it came with. */
        const Region region =
            slot == B && after->info > 0 ? after->arrays[B].read : after->arrays[slot].written;
        if (takes(after->shape, argument_for(slot)))
            EXPECT_AT_MOST(distance_in(view(after, slot), view(reference, slot), region), bound);
    }
}

void compare_with_reference(const Call *before, const Call *after, double bound)
{
    const Record *const record = record_of(before->shape.routine);
    Call reference = copy_call(before);

    clear_ignored_input(&reference);
    run_reference(&reference);
    EXPECT(after->info == reference.info);
    if (record->distance)
        EXPECT_AT_MOST(record->distance(before, after, &reference), bound);
    else if (takes(after->shape, ARG_JOBZ))
        compare_eigenvalues(before, after, &reference, bound);
    else
        compare_arrays(after, &reference, bound);
    release_call(&reference);
}

int expect_as_reference(Call call, double bound)
{
    Call before = copy_call(&call);

    offload(&call);
    compare_with_reference(&before, &call, bound);
    release_call(&before);
    release_call(&call);
    return call.info;
}

bool same_results(const Call *a, const Call *b)
{
    bool same = a->info == b->info && a->found == b->found && memcmp(a->ipiv, b->ipiv, pivot_bytes(a)) == 0;

    same &= a->shape.routine != GEEVX || (a->shape.ilo == b->shape.ilo && a->shape.ihi == b->shape.ihi);
    for (Slot slot = 0; slot < WORK; slot++)
        same &= memcmp(a->arrays[slot].stored.data, b->arrays[slot].stored.data,
                       stored_bytes(&a->arrays[slot])) == 0;
    return same;
}

static void take_column_signs(Dense z, Dense other)
{
    for (int j = 0; j < least(z.n, other.n); j++) {
        const Dense column = part(z, 0, j, z.m, 1);
        if (distance_in(column, part(other, 0, j, z.m, 1), whole(z.m, 1)) > 1)
            for (int i = 0; i < z.m; i++)
                set(column, i, 0, -get(column, i, 0));
    }
}

void take_signs(Call *call, const Call *other)
{
    if (wants_vectors(call->shape))
        take_column_signs(eigenvectors_of(call), eigenvectors_of(other));
    for (int right = 0; right < 2 && takes(call->shape, ARG_JOBU); right++)
        take_column_signs(singular_vectors_of(call, right), singular_vectors_of(other, right));
    for (Slot slot = B; slot <= V && takes(call->shape, ARG_JOBVR); slot++)
        take_column_signs(view(call, slot), view(other, slot));
}

void scale_input(Call *call, double factor)
{
    const Routine routine = call->shape.routine;
    const bool a_is_data = call->arrays[A].written.n > 0 && !has(routine, GIVEN_REFLECTORS);

    if (record_of(routine)->scale) {
        record_of(routine)->scale(call, factor);
        return;
    }
    if (routine == STEDC) {
        multiply_by(view(call, D), factor);
        multiply_by(view(call, E), factor);
    }
    if (a_is_data)
        multiply_by(view(call, A), factor);
    if (!a_is_data || takes(call->shape, ARG_T))
        multiply_by(view(call, B), factor);
    if (takes(call->shape, ARG_BETA))
        multiply_by(view(call, V), factor);
}

void make_low_rank(Call *call, int rank, double noise)
{
    const Dense a = view(call, A);
    Number *vectors = allocate((size_t)rank * (size_t)most(a.m, a.n), sizeof *vectors);
    uint64_t state = 1;

    for (int i = 0; i < rank * most(a.m, a.n); i++)
        vectors[i] = uniform(&state) * (is_complex(a.precision) ? cexp(I * (double)i) : 1);
    for (int j = 0; j < a.n; j++) {
        const Rows rows = rows_in(call->arrays[A].read, j);
        for (int i = rows.first; i < rows.end; i++) {
            Number sum = noise * get(a, i, j);
            for (int k = 0; k < rank; k++)
                sum += (k % 2 ? -1 : 1) * vectors[i * rank + k] * conj(vectors[j * rank + k]);
            set(a, i, j, sum);
        }
    }
    free(vectors);
}

double extreme(Shape shape)
{
    return real_precision(shape.precision) == SINGLE ? 1e30 : 1e290;
}
