/* ?copy under the names of NumPy's wheel. NumPy transposes each matrix on its way to and from LAPACK, with
 * one call for each row, and on one core that takes several times as long as the GPU's whole eigensolver. So
 * long copies with a far stride are shared among threads. Each has the same part of every row, so it finds
 * the cache lines and the pages' addresses that it had for the last one. Everything else goes straight to the
 * BLAS. */
#include <errno.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/bell.h"
#include "shim/loader/forward.h"
#include "shim/machine/last_thread.h"
#include "shim/machine/machine.h"
#include "shim/process/config.h"
#include "shim/process/jumps.h"

enum {
    LONG_COPY = 2048,       /* elements, which pay for the exchange between threads */
    FAR_STRIDE = 4096,      /* bytes, so that each element is in a page of its own */
    COPIED_ALONE = 1 << 21, /* such elements, before threads are worth starting */
    MOST_THREADS = 8,
    /* In nanoseconds: how long a helper polls, and how long the caller waits before it takes a helper's part.
     */
    POLLING = 200000,
    PATIENCE = 3000,
};

typedef void Copy(const int64_t *n, const char *x, const int64_t *incx, char *y, const int64_t *incy);

typedef struct {
    Copy *next;
    int64_t element_bytes, n, incx, incy;
    const char *x;
    char *y;
    int64_t parts;
} Job;

/* The numbers of the last jobs whose part a thread has taken, and finished. */
typedef struct {
    _Alignas(128) atomic_uint taken;
    atomic_uint finished;
} Share;

/* For one caller at a time. It takes the parts that no helper has, so it also works after a fork. */
static atomic_flag busy = ATOMIC_FLAG_INIT;
static Bell offered; /* its rings number the jobs */
static Share shares[MOST_THREADS];
static int64_t copied, helpers;
static _Alignas(128) Job job;

static bool is_far(Job j)
{
    return j.n >= LONG_COPY && min(j.incx, j.incy) > 0 && max(j.incx, j.incy) >= FAR_STRIDE / j.element_bytes;
}

/* A helper that is late for one job cannot take a part of the next. */
static bool take(Share *share, unsigned number)
{
    return atomic_compare_exchange_strong(&share->taken, &(unsigned){number - 1}, number);
}

static void copy_part(Share *share, unsigned number)
{
    const int64_t part = share - shares, first = job.n * part / job.parts;
    const int64_t n = job.n * (part + 1) / job.parts - first, bytes = first * job.element_bytes;

    if (part < job.parts)
        job.next(&n, job.x + bytes * job.incx, &job.incx, job.y + bytes * job.incy, &job.incy);
    atomic_store_explicit(&share->finished, number, memory_order_release);
}

static void *help(void *share)
{
    move_to_process_cpus();
    for (;;) {
        const unsigned number = offered.rings;

        if (take(share, number))
            copy_part(share, number);
        if (!poll_until_ring(&offered, number, now() + POLLING))
            sleep_until_ring(&offered, number, 0);
    }
    return NULL;
}

/* Where hoist cannot offload, it starts no thread. Otherwise it keeps to the number that the BLAS may use. */
static void start_helpers(Library blas)
{
    if (config()->mode == MODE_CPU || !blas.threads || !machine_has_card())
        return;
    const int64_t threads = min(min(blas.threads(), process_cpus()), MOST_THREADS);
    while (helpers + 1 < threads && watch_for_last_thread() &&
           start_thread("hoist-numpy", help, &shares[helpers + 1]))
        helpers++;
}

/* Nothing is written after a jump out of the copy. The helpers then stay busy for good. */
static void abandon_job(void *own)
{
    const unsigned number = offered.rings;
    const int64_t end = now() + 5 * (int64_t)SECOND;

    for (Share *share = shares + 1; share <= shares + helpers; share++)
        if (share != *(Share **)own && !take(share, number))
            while (share->finished != number && now() < end)
                usleep(100);
}

static void share_job(void)
{
    const unsigned number = offered.rings + 1;
    Share *own = shares;
    JumpGuard guard;

    guard_against_jumps(&guard, abandon_job, (void *)&own);
    ring(&offered, EVERYONE);
    copy_part(own, number);

    const int64_t late = now() + PATIENCE;
    for (Share *share = shares + 1; share <= shares + helpers; share++)
        while (share->finished != number) {
            if (now() < late)
                continue;
            if (take(share, number))
                copy_part(own = share, number);
            else
                sched_yield();
        }
    remove_guard(&guard, false);
}

/* False if it has done nothing. */
static bool copy_in_parts(Job wanted, Library blas)
{
    if (atomic_flag_test_and_set(&busy))
        return false;

    int cancellation;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    if (copied < COPIED_ALONE && copied + wanted.n >= COPIED_ALONE)
        start_helpers(blas);
    copied = min(copied + wanted.n, COPIED_ALONE);
    const bool is_shared = helpers > 0 && (wanted.parts = min(helpers + 1, blas.threads())) > 1;
    if (is_shared) {
        job = wanted;
        share_job();
    }
    atomic_flag_clear(&busy);
    pthread_setcancelstate(cancellation, NULL);
    return is_shared;
}

/* For a program that has probed for the name, and has no such library. A negative stride counts from the end.
 */
static void copy_here(Job j)
{
    for (int64_t i = 0; i < j.n; i++)
        memmove(j.y + (j.incy < 0 ? i + 1 - j.n : i) * j.incy * j.element_bytes,
                j.x + (j.incx < 0 ? i + 1 - j.n : i) * j.incx * j.element_bytes, (size_t)j.element_bytes);
}

static void copy(Symbol *symbol, Job wanted, const void *caller)
{
    const int caller_errno = errno;
    const Next next = find_next_lapack(symbol, caller);

    wanted.next = (Copy *)next.function;
    if (!wanted.next)
        copy_here(wanted);
    else if (!is_far(wanted) || !copy_in_parts(wanted, next.library))
        wanted.next(&wanted.n, wanted.x, &wanted.incx, wanted.y, &wanted.incy);
    errno = caller_errno;
}

#define COPY(name_, bytes)                                                                                   \
    EXPORT Copy name_;                                                                                       \
    void name_(const int64_t *n, const char *x, const int64_t *incx, char *y, const int64_t *incy)           \
    {                                                                                                        \
        static Symbol symbol = {#name_, .is_exact = true, .is_neutral = true};                               \
        copy(&symbol, (Job){NULL, bytes, *n, *incx, *incy, x, y, 1}, __builtin_return_address(0));           \
    }

/* numpy.linalg computes in double precision only. */
COPY(scipy_dcopy_64_, 8)
COPY(scipy_zcopy_64_, 16)
