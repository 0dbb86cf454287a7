#include "installed.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cli.h"
#include "shim/loader/objects.h"

static int log_file = -1;

static const struct link_map *map_of(void *handle)
{
    struct link_map *map;
    dlinfo(handle, RTLD_DI_LINKMAP, (void *)&map);
    return map;
}

const char *file_of(void *handle)
{
    return map_of(handle)->l_name;
}

const void *inside(void *handle)
{
    return map_of(handle)->l_ld;
}

Shim open_shim(void)
{
    void *const handle = dlopen(SHIM_FILE, RTLD_NOW | RTLD_LOCAL);
    char *const path = handle ? realpath(file_of(handle), NULL) : NULL;

    if (!path)
        stop(EXIT_FAILURE, "cannot open hoist's library: %s", handle ? file_of(handle) : dlerror());
    *strrchr(path, '/') = '\0';
    return (Shim){handle, path};
}

static void put_first(const char *variable, const char *entry)
{
    const char *rest = getenv(variable);
    char *list = rest && *rest ? formatted("%s:%s", entry, rest) : formatted("%s", entry);

    setenv(variable, list, 1);
    free(list);
}

/* The loader splits LD_PRELOAD at spaces and colons, and LD_LIBRARY_PATH at colons and semicolons. hoist
 * comes first, so that it stands in front of a preloaded LAPACK. */
void preload(Shim shim)
{
    const char *const directory = shim.directory;
    char *path = formatted("%s/" SHIM_FILE, directory);

    if (!strpbrk(directory, " :")) {
        put_first("LD_PRELOAD", path);
    } else if (!strpbrk(directory, ":;")) {
        put_first("LD_LIBRARY_PATH", directory);
        put_first("LD_PRELOAD", SHIM_FILE);
    } else {
        stop(CANNOT_RUN,
             "the loader cannot preload from %s; move hoist to a path without a colon or a semicolon",
             directory);
    }
    free(path);
}

void force_offloads(bool verify)
{
    log_file = memfd_create("hoist-log", MFD_CLOEXEC);
    char *const path = formatted("/proc/self/fd/%d", log_file);

    setenv("HOIST_LOG", path, 1);
    unsetenv("HOIST_BLAS");
    setenv("HOIST_MODE", "gpu", 1);
    setenv("HOIST_VERIFY", verify ? "1" : "0", 1);
    free(path);
}

const char *find_refusal(void)
{
    static char lines[4096];
    const ssize_t length = pread(log_file, lines, sizeof lines - 1, 0);

    if (length <= 0 || ftruncate(log_file, 0) != 0)
        stop(EXIT_FAILURE, "cannot read the log of the calls");
    lines[length] = '\0';
    char *refusal = strstr(lines, "route=cpu ");
    if (refusal) {
        refusal += strlen("route=cpu ");
        refusal[strcspn(refusal, " ")] = '\0';
    }
    return refusal;
}
