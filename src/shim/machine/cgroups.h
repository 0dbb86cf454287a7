/* The control groups that limit the process. */
#ifndef HOIST_CGROUPS_H
#define HOIST_CGROUPS_H

#include <stdbool.h>

typedef struct {
    const char *directory;
    bool is_unified; /* version 2, whose files have other names */
} Cgroup;

/* Visits the process's group for the controller, and those above it. root has /proc and /sys. */
void each_cgroup(const char *root, const char *controller, void (*visit)(Cgroup group, void *data),
                 void *data);

#endif
