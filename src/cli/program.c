#include "program.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "cli.h"
#include "file_contents.h"
#include "shim/loader/objects.h"

/* As ldd does, but always with the system's loader, so that nothing of the program's is run. False if a
 * library is missing. */
static bool read_libraries(Program *program, Shim shim, bool *calls, OtherRoutines *others)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const char *loader = object_at((void *)getauxval(AT_BASE)).name;
    char *const real = realpath(program->path, NULL); /* as $ORIGIN is after an exec */
    char *const arguments[] = {(char *)loader, "--list", real, NULL}, *line = NULL;
    FILE *const list = tmpfile();
    posix_spawn_file_actions_t actions;
    pid_t child;
    int status = -1;
    unsigned found_vendors = 0;

    if (!list)
        stop(EXIT_FAILURE, "cannot make a temporary file: %s", strerror(errno));
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(list), STDOUT_FILENO);
    if (posix_spawn(&child, loader, &actions, NULL, arguments, environ) == 0)
        waitpid(child, &status, 0);
    posix_spawn_file_actions_destroy(&actions);
    fseek(list, 0, SEEK_SET);
    for (size_t room = 0; getline(&line, &room, list) > 0;) {
        char *const arrow = strstr(line, " => "), *const end = strrchr(line, '(');
        const char *const path = arrow ? arrow + strlen(" => ") : line + 1;
        if (!end || end <= path)
            continue;
        end[-1] = '\0';
        const Contents library = strncmp(basename(path), "libhoist", strlen("libhoist"))
                                     ? read_file(path, shim, false, others)
                                     : (Contents){0};
        *calls |= library.calls && !library.defines && !library.defines_blas;
        found_vendors |= library.vendors;
        if (library.defines && !program->lapack)
            program->lapack = formatted("%s", path);
    }
    if (found_vendors)
        program->vendor = &vendors[__builtin_ctz(found_vendors)];
    free(real);
    free(line);
    fclose(list);
    return status == 0;
}

static bool is_file(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
}

/* NULL if there is none. */
static char *find_program(const char *name)
{
    const char *rest = strchr(name, '/') ? NULL : getenv("PATH");

    for (size_t length = 0; rest && *rest; rest += length + (rest[length] == ':')) {
        length = strcspn(rest, ":");
        char *path = formatted("%.*s/%s", (int)max((int64_t)length, 1), length ? rest : ".", name);
        if (is_file(path) && access(path, X_OK) == 0)
            return path;
        free(path);
    }
    return is_file(name) ? formatted("%s%s", name[0] == '/' || name[0] == '.' ? "" : "./", name) : NULL;
}

static bool gains_privileges(const char *path)
{
    struct stat facts;
    return (stat(path, &facts) == 0 && (facts.st_mode & (S_ISUID | S_ISGID))) ||
           getxattr(path, "security.capability", NULL, 0) > 0;
}

static const char *find_obstacle_to_preload(const char *path, Contents own)
{
    if (gains_privileges(path))
        return "it is setuid or setgid, or has capabilities, so the loader ignores LD_PRELOAD. Link it with: "
               "pkg-config --libs hoist";
    if (!own.is_readable)
        return "it cannot be read, so nothing is known of it";
    if (!own.is_native)
        return own.is_script ? NULL
               : own.is_elf  ? "it is a 32-bit program, or one for another processor"
                             : "it is not a program";
    if (!own.is_dynamic)
        return "it is fully static, or a library, so nothing is preloaded into it. Link a program without "
               "-static, and with: pkg-config --libs hoist-static";
    return NULL;
}

/* These end by _exit. */
static bool is_silent_shell(const char *path)
{
    char *const real = realpath(path, NULL);
    const bool is_silent =
        real && (strcmp(basename(real), "dash") == 0 || strcmp(basename(real), "busybox") == 0);

    free(real);
    return is_silent;
}

/* A program that cannot be found or read is left to exec. */
const char *why_no_report(const char *name, Shim shim)
{
    char *const path = find_program(name);
    const Contents own = path ? read_file(path, shim, true, NULL) : (Contents){0};
    const char *const obstacle =
        path && is_silent_shell(own.is_script ? own.interpreter : path)
            ? "its shell prints none, but each program that it starts reports its calls"
        : own.is_elf ? find_obstacle_to_preload(path, own)
                     : NULL;

    free(path);
    return obstacle;
}

Program examine_program(const char *name, Shim shim)
{
    Program program = {.path = find_program(name), .vendor = identify_library(NULL).vendor};
    static OtherRoutines others;

    if (!program.path)
        stop(USAGE_ERROR, "%s is neither a file nor a program on the PATH", name);
    const Contents own = read_file(program.path, shim, true, &others);
    bool calls = own.calls;

    program.finding = find_obstacle_to_preload(program.path, own);
    if (!program.finding && !own.is_wrapped && !own.calls && own.defines)
        program.finding =
            "its LAPACK is linked statically, where a preload cannot reach. Link it again with: "
            "pkg-config --libs hoist-static";
    if (!program.finding && !own.is_script && !read_libraries(&program, shim, &calls, &others))
        program.finding = "the loader cannot find all its libraries";
    if (!program.finding && !own.is_script && own.has_messages && !own.is_wrapped && !calls &&
        !program.lapack)
        program.finding = "it seems to have a static LAPACK, where a preload cannot reach. Link it again "
                          "with: pkg-config --libs hoist-static";
    program.other_routines = list_imports(&others);
    program.is_obstacle = program.finding != NULL;
    if (!program.is_obstacle)
        program.finding = own.is_wrapped
                              ? "it is linked to hoist's wrapper for a static LAPACK, and needs no preload"
                          : calls          ? "it calls routines that hoist takes over"
                          : program.lapack ? "it calls none of hoist's routines itself, but its LAPACK may. "
                                             "To find out: hoist run --report"
                                           : "it is not linked to a LAPACK. It may load or start one later. "
                                             "To find out: hoist run --report";
    return program;
}
