/* Threads that hoist starts in someone else's process. */
#ifndef HOIST_OWN_THREADS_H
#define HOIST_OWN_THREADS_H

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>

/* How long a caller waits for a thread that needs the dynamic loader, which runs constructors under its lock.
 */
enum { LOADER_PATIENCE_SECONDS = 1 };

/* In the program, each name is in the list of last_thread.c. The thread takes none of the program's signals
 * but those of its own faults: a handler may be what makes the program's arrays writable. */
static inline bool create_thread(pthread_t *thread, const char *name, void *(*body)(void *), void *argument)
{
    sigset_t all, callers;

    sigfillset(&all);
    sigdelset(&all, SIGSEGV);
    sigdelset(&all, SIGBUS);
    pthread_sigmask(SIG_SETMASK, &all, &callers);
    const bool started = pthread_create(thread, NULL, body, argument) == 0;
    if (started)
        pthread_setname_np(*thread, name);
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    return started;
}

/* It runs until the process ends. */
static inline bool start_thread(const char *name, void *(*body)(void *), void *argument)
{
    pthread_t thread;
    return create_thread(&thread, name, body, argument) && pthread_detach(thread) == 0;
}

/* In a loop that polls, it leaves the core to its other hardware thread for some hundred nanoseconds. */
static inline void relax(void)
{
    for (int i = 0; i < 10; i++)
#ifdef __x86_64__
        __builtin_ia32_pause();
#else
        __asm__ volatile("yield");
#endif
}

#endif
