#include "streams.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SEARCHED_DESCRIPTORS = 64 };

static FileIdentity at_start[STDERR_FILENO + 1];

FileIdentity identity_of(int file)
{
    struct stat facts;
    return fstat(file, &facts) == 0 ? (FileIdentity){true, facts.st_dev, facts.st_ino} : (FileIdentity){0};
}

bool is_same_file(FileIdentity a, FileIdentity b)
{
    return a.is_open && b.is_open && a.device == b.device && a.inode == b.inode;
}

/* One that closes on exec has not been inherited, but opened by the program before it loaded the shim. */
__attribute__((constructor)) static void note_streams(void)
{
    for (int file = STDOUT_FILENO; file <= STDERR_FILENO; file++)
        if (fcntl(file, F_GETFD) == 0)
            at_start[file] = identity_of(file);
}

/* dup2 leaves a twin behind, which open does not. Copies of a descriptor have one offset and one set of
 * flags. */
static bool has_twin(int file, FileIdentity identity)
{
    for (int other = 0; other < SEARCHED_DESCRIPTORS; other++)
        if (other != file && is_same_file(identity_of(other), identity) &&
            fcntl(other, F_GETFL) == fcntl(file, F_GETFL) &&
            lseek(other, 0, SEEK_CUR) == lseek(file, 0, SEEK_CUR))
            return true;
    return false;
}

bool is_standard_stream(int file)
{
    const FileIdentity identity = identity_of(file);

    return is_same_file(identity, at_start[file]) ||
           (at_start[file].is_open && fcntl(file, F_GETFD) == 0 && has_twin(file, identity));
}
