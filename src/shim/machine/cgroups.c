#include "cgroups.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "small_files.h"

/* A line is "number:controllers:group". A container sees only the last of the groups above that. */
void each_cgroup(const char *root, const char *controller, void (*visit)(Cgroup group, void *data),
                 void *data)
{
    char lines[4096], directory[PATH_MAX], *rest = lines;

    read_text(lines, sizeof lines, "%s/proc/self/cgroup", root);
    for (char *line; (line = strsep(&rest, "\n"));) {
        strsep(&line, ":");
        char *controllers = strsep(&line, ":");
        const bool is_unified = line && !*controllers;
        bool applies = is_unified;

        for (const char *name; line && (name = strsep(&controllers, ","));)
            applies |= strcmp(name, controller) == 0;
        for (char *end = applies ? strchr(line, '\0') : NULL; end; end = strrchr(line, '/')) {
            *end = '\0';
            snprintf(directory, sizeof directory, "%s/sys/fs/cgroup/%s%s", root, is_unified ? "" : controller,
                     line);
            visit((Cgroup){directory, is_unified}, data);
        }
    }
}
