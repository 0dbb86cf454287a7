#include "identity.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include "base/hash.h"
#include "contract/module.h"
#include "shim/machine/machine.h"
#include "shim/machine/small_files.h"
#include "shim/process/config.h"

static uint64_t add_text(uint64_t hash, const char *text)
{
    return text ? add_bytes(hash, text, strlen(text) + 1) : hash * 3;
}

static uint64_t add_file(uint64_t hash, const char *path)
{
    struct stat file = {0};

    stat(path, &file);
    const uint64_t facts[] = {file.st_dev, file.st_ino};
    return add_bytes(hash, facts, sizeof facts);
}

uint64_t circumstances(void)
{
    const unsigned user[] = {getuid(), geteuid(), getegid()};
    const uint64_t hash = add_bytes(EMPTY_HASH, user, sizeof user);

    return add_text(add_text(hash, secure_getenv("CUDA_VISIBLE_DEVICES")),
                    secure_getenv("CUDA_DEVICE_ORDER"));
}

static bool is_under_nvidia_tool(void)
{
    return secure_getenv("NV_SANITIZER_INJECTION_PORT_BASE") ||
           secure_getenv("NV_COMPUTE_PROFILER_PERFWORKS_DIR") || secure_getenv("CUDA_INJECTION64_PATH");
}

static bool begins_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* NVIDIA's tools reach a child through what they preload. No setting for the program's own cuBLAS may lower
 * the precision of hoist's. */
static bool is_kept(const char *entry)
{
    static const char *const starts[] = {
        "CUDA_", "CUPTI_", "NV",    "NSYS_",   "QUADD_",      "ASAN_",           "LSAN_",
        "TSAN_", "UBSAN_", "HOME=", "TMPDIR=", "HOIST_TEST_", "LD_LIBRARY_PATH="};

    if (begins_with(entry, "LD_PRELOAD="))
        return is_under_nvidia_tool();
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++)
        if (begins_with(entry, starts[i]))
            return !begins_with(entry, "NVIDIA_TF32_OVERRIDE=");
    return false;
}

/* The strings follow the list. */
static char **workers_environment(void)
{
    char *const *const all = getauxval(AT_SECURE) ? NULL : environ;
    size_t count = 0, kept = 0, bytes = 1;

    for (; all && all[count]; count++)
        bytes += is_kept(all[count]) ? strlen(all[count]) + 1 : 0;
    char **const list = (char **)calloc((count + 1) * sizeof *list + bytes, 1);
    if (!list)
        return NULL;
    char *place = (char *)(list + count + 1);
    const char *const end = place + bytes;
    for (size_t i = 0; i < count && all[i] && place; i++)
        if (is_kept(all[i])) {
            list[kept++] = place;
            place = memccpy(place, all[i], '\0', (size_t)(end - 1 - place));
        }
    return list;
}

Surroundings copy_surroundings(void)
{
    return (Surroundings){circumstances(), is_under_nvidia_tool(), workers_environment()};
}

/* So the end of one job step cannot kill the worker of another. The name itself belongs to a network
 * namespace.
 */
static uint64_t add_confinement(uint64_t hash)
{
    static const char *const namespaces[] = {"/proc/thread-self/ns/cgroup", "/proc/thread-self/ns/ipc",
                                             "/proc/thread-self/ns/mnt",    "/proc/thread-self/ns/pid",
                                             "/proc/thread-self/ns/user",   "/"};
    char groups[4096];

    for (size_t i = 0; i < sizeof namespaces / sizeof *namespaces; i++)
        hash = add_file(hash, namespaces[i]);
    read_text(groups, sizeof groups, "/proc/thread-self/cgroup");
    return add_text(hash, groups);
}

Charter charter_for(const char *path, const Surroundings *surroundings, int64_t turn)
{
    const Config *const settings = config();
    Charter charter = {PROTOCOL, .named = settings->devices, turn, settings->memory_limit};
    uint64_t variables = 0;

    if (getauxval(AT_SECURE))
        return charter;
    /* Their order does not matter. */
    for (char *const *entry = surroundings->environment; *entry; entry++)
        variables += add_text(EMPTY_HASH, *entry);

    const uint64_t facts[] = {PROTOCOL, (uint64_t)turn, charter.memory_limit, surroundings->circumstances,
                              variables};
    const uint64_t hash =
        add_bytes(add_bytes(EMPTY_HASH, facts, sizeof facts), &charter.named, sizeof charter.named);
    charter.name.sun_family = AF_UNIX;
    snprintf(charter.name.sun_path + 1, sizeof charter.name.sun_path - 1, "hoist-%u-%016" PRIx64, geteuid(),
             add_confinement(add_file(hash, path)));
    return charter;
}
