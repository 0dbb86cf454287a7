#include "environment.h"

#include <pthread.h>
#include <stdint.h>

#if defined(__x86_64__)

typedef struct {
    uint32_t x87[7], sse;
} Environment;

static Environment exchange_for_default(void)
{
    const uint32_t all_masked = 0x1f80;
    Environment old;

    __asm__ volatile("fnstenv %0; fninit; stmxcsr %1; ldmxcsr %2"
                     : "=m"(old.x87), "=m"(old.sse)
                     : "m"(all_masked)
                     : "memory");
    return old;
}

static void restore(const Environment *old)
{
    __asm__ volatile("fldenv %0; ldmxcsr %1" : : "m"(old->x87), "m"(old->sse) : "memory");
}

#elif defined(__aarch64__)

typedef struct {
    uint64_t control, status;
} Environment;

static Environment exchange_for_default(void)
{
    Environment old;

    __asm__ volatile("mrs %0, fpcr; mrs %1, fpsr; msr fpcr, xzr"
                     : "=r"(old.control), "=r"(old.status)
                     :
                     : "memory");
    return old;
}

static void restore(const Environment *old)
{
    __asm__ volatile("msr fpcr, %0; msr fpsr, %1" : : "r"(old->control), "r"(old->status) : "memory");
}

#else
#error "hoist is for the processors that CUDA has: x86-64 and AArch64"
#endif

void in_default_environment(void (*work)(void *), void *argument)
{
    int cancellation;

    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    const Environment callers = exchange_for_default();
    work(argument);
    restore(&callers);
    pthread_setcancelstate(cancellation, NULL);
}
