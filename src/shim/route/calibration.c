#include "calibration.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "shim/process/message.h"

enum { MOST_BYTES = 64 << 10 };

static Profile built_in, own;
static char *path;
static bool has_own;

/* A pipe in its place must not hold the program up. */
static void read_own(char *text)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    const ssize_t length = file < 0 ? -1 : read(file, text, MOST_BYTES + 1);
    const int cause = errno;
    int line;

    if (file >= 0)
        close(file);
    if (length < 0 && (cause == ENOENT || cause == ENOTDIR))
        return;
    if (length < 0 || length > MOST_BYTES) {
        say("%.300s: %s; using the defaults", path,
            length < 0 ? strerror(cause) : "a profile has at most 64 KiB");
        return;
    }
    text[length] = '\0';
    const char *error = parse_profile(text, &own, &line);
    if (error)
        say("%.300s:%d: %s; using the defaults until hoist tune is run again", path, line, error);
    has_own = !error;
}

static void load_built_in(void)
{
    static char defaults[] = {
#include "default-profile.inc"
        0};
    int line;

    parse_profile(defaults, &built_in, &line);
}

Calibration built_in_calibration(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, load_built_in);
    return (Calibration){&built_in, false};
}

static void load(void)
{
    static char text[MOST_BYTES + 1];
    int cancellation;

    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    path = profile_path();
    if (path)
        read_own(text);
    pthread_setcancelstate(cancellation, NULL);
}

static bool fits(const char *measured, const char *found)
{
    static atomic_flag warned = ATOMIC_FLAG_INIT;
    const bool same = is_same_name(measured, found);

    if (!same && !atomic_flag_test_and_set(&warned))
        say("%.200s is for %.100s, not %.100s; using the defaults", path, measured, found);
    return same;
}

Calibration calibration_on(const CardFacts *card, const Vendor *vendor)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, load);
    const bool is_own = has_own && (!card || fits(own.card, card->name)) && fits(own.lapack, vendor->name);
    return is_own ? (Calibration){&own, true} : built_in_calibration();
}

Calibration calibration_for(Cost cost, const CardFacts *card, const Vendor *vendor)
{
    const Calibration found = cost.curve == NO_CURVE ? built_in_calibration() : calibration_on(card, vendor);
    return curve_for(found.profile, cost) ? found : built_in_calibration();
}
