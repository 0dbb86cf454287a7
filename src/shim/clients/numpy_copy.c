/* ?copy under the names of NumPy's wheel. NumPy transposes each matrix on its way to and from LAPACK, with
 * one call for each row, and on one core that takes several times as long as the GPU's whole eigensolver. So
 * long copies with a far stride are shared among threads. Everything else goes straight to the BLAS. */
#include <errno.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/own_threads.h"
#include "shim/loader/forward.h"
#include "shim/machine/last_thread.h"
#include "shim/machine/machine.h"
#include "shim/process/config.h"
#include "shim/process/jumps.h"

enum {
    LONG_COPY = 4096,       /* elements, which pay for the exchange between threads */
    FAR_STRIDE = 4096,      /* bytes, so that each element is in a page of its own */
    COPIED_ALONE = 1 << 21, /* such elements, before threads are worth starting */
    MOST_THREADS = 8,
    POLLS = 50000, /* before a thread sleeps; they outlast the gap between two rows */
};

typedef void Copy(const int64_t *n, const char *x, const int64_t *incx, char *y, const int64_t *incy);

typedef struct {
    Copy *next;
    int64_t element_bytes, n, incx, incy;
    const char *x;
    char *y;
} Job;

/* For one caller at a time. It takes the parts that no helper has, so it also works after a fork. */
static atomic_flag busy = ATOMIC_FLAG_INIT;
static sem_t offered, finished;
static _Atomic int64_t taken, parts, working;
static int64_t copied, helpers;
static Job job;

static bool is_far(Job j)
{
    return j.n >= LONG_COPY && min(j.incx, j.incy) > 0 && max(j.incx, j.incy) >= FAR_STRIDE / j.element_bytes;
}

static void copy_part(void)
{
    const int64_t part = taken++;
    if (part >= parts)
        return;

    const int64_t first = job.n * part / parts, n = job.n * (part + 1) / parts - first;
    const int64_t bytes = first * job.element_bytes;
    job.next(&n, job.x + bytes * job.incx, &job.incx, job.y + bytes * job.incy, &job.incy);
}

static void await(sem_t *semaphore)
{
    for (int i = 0; i < POLLS; i++)
        if (sem_trywait(semaphore) == 0)
            return;
    TEMP_FAILURE_RETRY(sem_wait(semaphore));
}

static void *help(void *unused)
{
    move_to_process_cpus();
    for (;;) {
        await(&offered);
        working++;
        copy_part();
        working--;
        sem_post(&finished);
    }
    return unused;
}

/* Where hoist cannot offload, it starts no thread. Otherwise it keeps to the number that the BLAS may use. */
static void start_helpers(Library blas)
{
    if (config()->mode == MODE_CPU || !blas.threads || !machine_has_card())
        return;
    const int64_t threads = min(min(blas.threads(), process_cpus()), MOST_THREADS);
    sem_init(&offered, 0, 0);
    sem_init(&finished, 0, 0);
    while (helpers + 1 < threads && watch_for_last_thread() && start_thread("hoist-numpy", help, NULL))
        helpers++;
}

/* Nothing is written after a jump out of the copy. The helpers then stay busy for good. */
static void abandon_job(void *unused)
{
    (void)unused;
    taken = parts;
    for (int i = 0; working > 0 && i < POLLS; i++)
        usleep(100);
}

static void share_job(void)
{
    int64_t elsewhere = parts;
    JumpGuard guard;

    guard_against_jumps(&guard, abandon_job, NULL);
    taken = 0;
    for (int64_t i = 0; i < parts; i++)
        sem_post(&offered);
    for (; sem_trywait(&offered) == 0; elsewhere--)
        copy_part();
    while (elsewhere-- > 0)
        await(&finished);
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
    const bool is_shared = helpers > 0 && (parts = min(helpers + 1, blas.threads())) > 1;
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
        copy(&symbol, (Job){NULL, bytes, *n, *incx, *incy, x, y}, __builtin_return_address(0));              \
    }

/* numpy.linalg computes in double precision only. */
COPY(scipy_dcopy_64_, 8)
COPY(scipy_zcopy_64_, 16)
