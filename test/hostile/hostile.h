/* Tests on a card that fails or is full, and of the worker. */
#ifndef HOIST_TEST_HOSTILE_H
#define HOIST_TEST_HOSTILE_H

#include <unistd.h>

#include "emulator/control.h"
#include "numeric/checks.h"

extern EmulatorControl *emulator;

void inject(Fault fault, int64_t spared);
bool has_struck(void);

/* A bit for each device. */
int64_t device_bytes(unsigned devices);

/* The living workers that have this test's HOIST_TEST_WORKER. Returns their number, and may set one of them.
 */
int count_workers(pid_t *one);

/* It offloads a call first. */
pid_t own_worker(void);

/* Kills it, so that the next call starts another. */
void end_worker(void);

/* Whether the process has a worker's memory. */
bool is_linked(void);

/* Whether it comes to hold within ten seconds. */
#define SOON(condition)                                                                                      \
    __extension__({                                                                                          \
        int left = 10000;                                                                                    \
        while (!(condition) && pause_and_count_down(&left))                                                  \
            continue;                                                                                        \
        left > 0;                                                                                            \
    })
bool pause_and_count_down(int *milliseconds);

/* The start of a file in the process's directory of /proc, with newlines for its zeros. It stays valid until
 * the next use. */
const char *proc_file(pid_t process, const char *name);

/* Runs the call, and returns what hoist wrote on stderr. That stays valid until the next use. */
const char *run_watched(Call *call, bool *has_aborted);

#endif
