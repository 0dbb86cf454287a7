/* A signal handler may leave a call by siglongjmp or pthread_exit. Both run the cleanups of glibc's first
 * interface, which it exports and no longer declares. Those of pthread_cleanup_push run only for the second.
 */
#ifndef HOIST_JUMPS_H
#define HOIST_JUMPS_H

#include <pthread.h>

typedef struct _pthread_cleanup_buffer JumpGuard;

/* The guard lies in the caller's frame, and cleanup runs before a jump out of that. An exception would not
 * remove it, so no code of the program's may be called under it. */
void guard_against_jumps(JumpGuard *guard, void (*cleanup)(void *),
                         void *argument) __asm__("_pthread_cleanup_push");
void remove_guard(JumpGuard *guard, int run_cleanup) __asm__("_pthread_cleanup_pop");

#endif
