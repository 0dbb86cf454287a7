/* What the machine has, and what the process may use of it. None of this needs a worker. */
#ifndef HOIST_MACHINE_H
#define HOIST_MACHINE_H

#include <sched.h>

#include "contract/types.h"

/* The kernel refuses a set that is smaller than its own. */
typedef struct {
    cpu_set_t sets[8];
} Cpus;

/* The directory that has /dev, /proc and /sys. It is empty, unless the tests have a stand-in. */
const char *machine_root(void);

/* Whether it has NVIDIA's driver, or the tests' stand-in for it. */
bool machine_has_card(void);

/* Also those that the process cannot use. */
int64_t machine_cards(void), machine_cpus(void);

/* The CPUs that the process was started with, which OpenMP's binding of its threads does not change. */
void move_to_process_cpus(void);

/* How many CPUs its cgroups let it keep busy. */
int64_t cpu_quota(void);

/* The smaller of those two. */
int64_t process_cpus(void);

/* Other processes may be adding theirs to the same set. */
void add_process_cpus(Cpus *shared);

/* Takes the process's own out of the set, and returns how many of the rest the quota leaves it. */
int64_t keep_further_cpus(Cpus *set);

#endif
