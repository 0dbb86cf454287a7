#include "verify.h"

#include <sys/mman.h>

#include "probes.h"
#include "shim/process/environment.h"
#include "shim/process/jumps.h"

/* Under the name that descriptions have for the algorithm. */
typedef struct {
    const char *algorithm;
    Probe *probe;
    bool (*can_probe)(const Problem *p, int64_t info); /* NULL if it always can */
} Check;

/* NULL if there is none for this result. */
static Probe *probe_for(const Problem *p, int64_t info)
{
    static const Check checks[] = {{"geqrf", probe_geqrf, NULL},
                                   {"gels", probe_gels, NULL},
                                   {"tpqrt", probe_tpqrt, NULL},
                                   {"sytrd", probe_sytrd, NULL},
                                   {"sytrf", probe_sytrf, NULL},
                                   {"sysv", probe_sytrf, NULL},
                                   {"posv", probe_potrf, NULL},
                                   {"potrs", probe_potrs, NULL},
                                   {"syev", probe_syev, can_probe_syev},
                                   {"stedc", probe_stedc, NULL},
                                   {"gesdd", probe_svd, can_probe_svd},
                                   {"bdsdc", probe_svd, NULL},
                                   {"gelsd", probe_gelsd, NULL},
                                   {"gelsy", probe_gelsy, NULL},
                                   {"geqp3", probe_geqp3, NULL},
                                   {"qrdc2", probe_qrdc2, can_probe_qrdc2},
                                   {"gebrd", probe_gebrd, NULL},
                                   {"gehrd", probe_gehrd, NULL},
                                   {"hseqr", probe_hseqr, NULL},
                                   {"trsen", probe_trsen, NULL},
                                   {"geev", probe_geev, NULL},
                                   {"trevc3", probe_trevc3, can_probe_trevc3},
                                   {"level3", probe_level3, NULL},
                                   {"gesv", probe_getrf, NULL},
                                   {"getrs", probe_getrs, NULL},
                                   {"getri", probe_getri, NULL},
                                   {"trtrs", probe_trtrs, NULL},
                                   {"trtri", probe_trtri, NULL},
                                   {"lauum", probe_lauum, NULL},
                                   {"potri", probe_potri, NULL},
                                   {"sytri", probe_sytri, can_probe_sytri}};
    static const char *const algorithms[] = {
#define ROUTINE(name, precisions, algorithm, ...) #algorithm,
#include "routines/routines.def"
    };

    for (const Check *c = checks; c < checks + sizeof checks / sizeof *checks; c++)
        if (strcmp(c->algorithm, algorithms[p->routine]) == 0)
            return !c->can_probe || c->can_probe(p, info) ? c->probe : NULL;
    return NULL;
}

static void copy_part(HostMatrix from, HostMatrix to, Part part)
{
    for (int64_t j = 0; j < from.cols; j++) {
        const Range r = part_rows(part, j, from.rows);
        if (r.end > r.first)
            memcpy(element_at(to, r.first, j), element_at(from, r.first, j),
                   (size_t)((r.end - r.first) * element_size(from.type)));
    }
}

/* It is mapped, because a signal handler may jump out of the call, but not out of malloc. */
typedef struct {
    const Problem *given;
    Problem staged;
    Result result;
    char *memory; /* the probe's vectors, and then the arrays */
    size_t bytes;
} Stage;

/* Gives each operand that is written an array of its own, from that address on. Returns their end. */
static uintptr_t place_operands(Problem *staged, uintptr_t address)
{
    enum { CACHE_LINE = 64 };

    for (Operand *own = staged->operands; own < staged->operands + staged->operand_count; own++)
        if (own->intent & WRITTEN) {
            own->ld = max(own->rows, 1);
            own->address = address;
            address += (uintptr_t)round_up(own->rows * own->cols * element_size(own->type), CACHE_LINE);
        }
    return address;
}

/* False if the host is out of memory. */
static bool set_stage(Stage *s)
{
    const size_t vectors = trial_bytes(s->given);

    s->bytes = place_operands(&s->staged, vectors);
    void *const memory = mmap(NULL, s->bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return false;
    s->memory = memory;
    madvise(memory, s->bytes, MADV_HUGEPAGE);
    place_operands(&s->staged, (uintptr_t)memory + vectors);
    for (int i = 0; i < s->given->operand_count; i++) {
        const Operand given = s->given->operands[i];
        if (given.intent & READ && given.intent & WRITTEN)
            copy_part(host_view(given), host_view(s->staged.operands[i]), given.part);
    }
    return true;
}

static void clear_stage(void *argument)
{
    Stage *const s = argument;
    char *const memory = s->memory;

    s->memory = NULL;
    if (memory)
        munmap(memory, s->bytes);
}

/* Some routines compute through NaNs, of which a probe can say nothing. */
static bool has_finite_input(const Problem *p)
{
    bool is_finite = true;

    for (const Scalar *s = p->scalars; s < p->scalars + p->scalar_count && !option(p, "range"); s++)
        is_finite &= isfinite(square(element(host_vector(s->type, (void *)s->bytes, 1), 0, 0))) != 0;
    for (const Operand *a = p->operands; a < p->operands + p->operand_count; a++)
        for (int64_t j = 0; j < a->cols && a->intent & READ && a->type <= COMPLEX128; j++)
            for (int64_t i = part_rows(a->part, j, a->rows).first; i < part_rows(a->part, j, a->rows).end;
                 i++)
                is_finite &= isfinite(square(element(host_view(*a), i, j))) != 0;
    return is_finite;
}

static void judge(void *argument)
{
    Stage *const s = argument;
    Probe *const probe = probe_for(s->given, s->result.info);

    s->result.verified = probe && run_probe(probe, s->given, &s->staged, s->result, s->memory);
    if (probe && !s->result.verified)
        s->result.outcome = has_finite_input(s->given) ? REJECTED : NOT_FINITE;
}

static void deliver(const Problem *staged, const Problem *given, int64_t found)
{
    for (int i = 0; i < given->operand_count; i++) {
        Operand own = staged->operands[i];

        own.rows = own.intent & FOUND_ROWS ? found : own.rows;
        own.cols = own.intent & FOUND_COLUMNS ? min(own.cols, found) : own.cols;
        if (own.intent & WRITTEN)
            copy_part(host_view(own), host_view(given->operands[i]), own.part);
    }
}

Result solve_and_verify(const Problem *problem, Result (*solve)(const Problem *, const void *),
                        const void *closure)
{
    if (!probe_for(problem, 0))
        return solve(problem, closure);

    Stage s = {problem, .staged = *problem};
    JumpGuard guard;

    guard_against_jumps(&guard, clear_stage, &s);
    s.result = set_stage(&s) ? solve(&s.staged, closure) : (Result){.outcome = NO_MEMORY};
    if (s.result.outcome == HALF_WRITTEN)
        s.result.outcome = DEVICE_ERROR;
    if (s.result.outcome == SOLVED)
        in_default_environment(judge, &s);
    if (s.result.outcome == SOLVED)
        deliver(&s.staged, problem, s.result.found);
    remove_guard(&guard, true);
    return s.result;
}
