/* hoist tune: times each curve's routine on the LAPACK itself and through the shim, and saves the profile.
 * Both are opened locally, so the LAPACK's calls to itself never reach hoist. */
#include <dlfcn.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli.h"
#include "installed.h"
#include "shim/link/link.h"
#include "shim/loader/library.h"
#include "shim/process/config.h"
#include "shim/route/profile.h"
#include "timing.h"

enum {
    SMALLEST = 16,
    LARGEST = 2048,
    /* In microseconds. On one thread, the routes cross below the first, so such orders are timed three times.
     */
    QUICK = 10000,
    /* The curves share these, so that more of them take no longer: the time on one thread after which they
     * get no larger order, and that for which an order is repeated. */
    ALL_LONGEST = 4800000,
    ALL_ENOUGH = 720000,
};

static const char usage[] =
    "Usage: hoist tune [OPTION]...\n"
    "Times LAPACK and the GPU, in under two minutes, and saves the profile that routes calls from then on.\n"
    "Run it on an idle machine, with the threads that your programs use.\n\n"
    "  --lapack FILE  the library that your programs use (liblapack.so.3)\n"
    "  --largest N    the largest order to time, from 16 to 2048 (2048)\n";

typedef struct {
    void *lapack;
    Shim shim;
    void (*set_threads)(int); /* may be NULL */
    int64_t largest;
    Profile profile;
} Tuner;

static void open_lapack(Tuner *t, const char *name)
{
    // NOLINTNEXTLINE(clang-analyzer-optin.taint.GenericTaint): the user chooses the library
    t->lapack = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    if (!t->lapack)
        stop(EXIT_FAILURE, "cannot open %s: %s", name, dlerror());

    const Library library = identify_library(inside(t->lapack));
    if (library.threads)
        t->set_threads = (void (*)(int))as_function(dlsym(t->lapack, library.vendor->set_threads));
    t->profile.threads = library.threads && t->set_threads ? library.threads() : 1;
    snprintf(t->profile.lapack, sizeof t->profile.lapack, "%s", library.vendor->name);
}

static int64_t time_in_library(const Tuner *t, void *library, const Curve *curve, int64_t n)
{
    return time_routine(library, variant_of(curve->routine, curve->type), n, ALL_ENOUGH / t->profile.count);
}

/* The shim's log shows whether the calls got there. */
static int64_t time_on_gpu(const Tuner *t, const Curve *curve, int64_t n)
{
    const int64_t time = time_in_library(t, t->shim.handle, curve, n);
    const char *const refusal = find_refusal();

    if (refusal)
        stop(EXIT_FAILURE, "the GPU did not take a call (%s), so nothing was saved", refusal);
    return time;
}

static void start_gpu(Tuner *t)
{
    /* A profile is of one card, and a forced call would take all devices. */
    if (config()->devices.count > 1) {
        char *const first = formatted("%d", config()->devices.cards[0]);
        setenv("HOIST_DEVICES", first, 1);
        free(first);
    }
    force_offloads(false);
    t->shim = open_shim();
    time_on_gpu(t, t->profile.curves, SMALLEST);

    memcpy(t->profile.card, greet_worker(t->shim.directory)->cards.facts.name, sizeof t->profile.card);
}

/* Two orders to each octave, and four where the routes cross: a LAPACK's time jumps there, as it takes to
 * threads. */
static int64_t next_order(int64_t n)
{
    const int64_t octave = INT64_C(1) << (63 - __builtin_clzll((uint64_t)n));
    return n + octave / (n >= 32 && n < 256 ? 4 : 2);
}

/* The GPU's calls follow each other, as a pause makes the next ones slower. */
static void measure_one_thread_and_gpu(Tuner *t, Curve *curve)
{
    const int64_t longest = ALL_LONGEST / t->profile.count;
    Sample *const s = curve->samples;

    for (int64_t n = SMALLEST; n <= t->largest && (n == SMALLEST || s[curve->count - 1].one_thread < longest);
         n = next_order(n)) {
        const int64_t time = time_in_library(t, t->lapack, curve, n);
        s[curve->count++] = (Sample){n, time, .all_threads = time};
    }
    for (int i = 0; i < curve->count; i++)
        s[i].gpu = time_on_gpu(t, curve, s[i].n);
}

static void measure_all_threads(Tuner *t, Curve *curve)
{
    for (Sample *s = curve->samples; s < curve->samples + curve->count; s++)
        s->all_threads = time_in_library(t, t->lapack, curve, s->n);
}

static void measure_each(Tuner *t, int64_t threads, void (*measure)(Tuner *, Curve *))
{
    if (t->set_threads)
        t->set_threads((int)threads);
    fprintf(stderr, "%s beside %s on %" PRId64 " of %" PRId64 " threads:\n", t->profile.card,
            t->profile.lapack, threads, t->profile.threads);
    for (int i = 0; i < t->profile.count; i++) {
        Curve *curve = &t->profile.curves[i];

        measure(t, curve);
        int first = curve->count;
        while (first > 0 && curve->samples[first - 1].gpu < curve->samples[first - 1].all_threads)
            first--;
        fprintf(stderr, "[%2d/%d] %c %s: the GPU is %s n = %" PRId64 "\n", i + 1, t->profile.count,
                "sdcz"[curve->type], variant_of(curve->routine, curve->type).description->name,
                first < curve->count ? "faster from" : "still slower at",
                curve->samples[min(first, curve->count - 1)].n);
    }
}

typedef enum { ONE_THREAD, ALL_THREADS, GPU } Column;

static int64_t *time_in(Sample *sample, Column column)
{
    return column == GPU ? &sample->gpu : column == ALL_THREADS ? &sample->all_threads : &sample->one_thread;
}

static int64_t median_of(int64_t a, int64_t b, int64_t c)
{
    return max(min(a, b), min(max(a, b), c));
}

/* A short call's time drifts by tens of percent over seconds, so the quick orders get two more rounds. */
static void repeat_quick_orders(Tuner *t, Column column)
{
    static const char *const names[] = {
        [ONE_THREAD] = "one thread", [ALL_THREADS] = "all threads", [GPU] = "the GPU"};
    static int64_t second[MOST_CURVES][MOST_SAMPLES];

    for (int round = 2; round <= 3; round++) {
        fprintf(stderr, "The small orders on %s, round %d of 3.\n", names[column], round);
        for (int i = 0; i < t->profile.count; i++) {
            Curve *curve = &t->profile.curves[i];

            for (int k = 0; k < curve->count && curve->samples[k].one_thread < QUICK; k++) {
                const int64_t n = curve->samples[k].n;
                const int64_t time =
                    column == GPU ? time_on_gpu(t, curve, n) : time_in_library(t, t->lapack, curve, n);
                int64_t *kept = time_in(&curve->samples[k], column);

                if (round == 2)
                    second[i][k] = time;
                else
                    *kept = median_of(*kept, second[i][k], time);
            }
        }
    }
}

/* Before the measuring, so that none is lost. */
static void make_directories(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        const bool is_last = !strchr(slash + 1, '/');
        if ((mkdir(path, 0700) != 0 && errno != EEXIST) || (is_last && access(path, W_OK | X_OK) != 0))
            stop(EXIT_FAILURE, "cannot save a profile in %s: %s", path, strerror(errno));
        *slash = '/';
    }
}

/* A reader sees the old profile or the new one, whatever happens here. */
static void save(const Profile *profile, const char *path)
{
    char *const temporary = formatted("%s.XXXXXX", path);
    const int descriptor = mkstemp(temporary);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (file)
        print_profile(profile, file);
    if (!file || fflush(file) != 0 || ferror(file) || fsync(descriptor) != 0 || fclose(file) != 0 ||
        rename(temporary, path) != 0) {
        const int cause = errno;
        unlink(temporary);
        stop(EXIT_FAILURE, "cannot save %s: %s", path, strerror(cause));
    }
    free(temporary);
}

/* Returns the LAPACK's name. */
static const char *parse_options(Tuner *t, int argc, char **argv)
{
    static const struct option known[] = {{"lapack", required_argument, NULL, 'f'},
                                          {"largest", required_argument, NULL, 'n'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    const char *lapack = "liblapack.so.3";
    char *end = "";

    t->largest = LARGEST;
    for (int option; (option = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        answer_help(option, usage);
        if (option == 'f')
            lapack = optarg;
        else
            t->largest = strtoll(optarg, &end, 10);
        if (*end || t->largest < SMALLEST || t->largest > LARGEST)
            stop(USAGE_ERROR, "--largest %s: it takes a number from 16 to 2048", optarg);
    }
    if (optind < argc)
        stop(USAGE_ERROR, "%s: tune takes only options; try hoist tune --help", argv[optind]);
    return lapack;
}

int tune(int argc, char **argv)
{
    static Tuner t;
    const char *lapack = parse_options(&t, argc, argv);
    char *path = profile_path();

    if (dlsym(RTLD_DEFAULT, "hoist_geqrf_batch"))
        stop(EXIT_FAILURE,
             "tune cannot time LAPACK with libhoist.so preloaded; run: env -u LD_PRELOAD hoist tune");
    if (!path)
        stop(EXIT_FAILURE, "neither XDG_DATA_HOME nor HOME is an absolute path, so a profile has no place");
    for (RoutineNumber routine = 0; routine < ROUTINES; routine++)
        for (Type type = 0; type <= COMPLEX128 && has_curve(routine); type++)
            curve_in(&t.profile, routine, type);
    open_lapack(&t, lapack);
    start_gpu(&t);
    make_directories(path);
    /* The LAPACK's threads spin for a while after a call, which can halve the speed of one beside them. */
    measure_each(&t, 1, measure_one_thread_and_gpu);
    repeat_quick_orders(&t, ONE_THREAD);
    repeat_quick_orders(&t, GPU);
    if (t.profile.threads > 1) {
        measure_each(&t, t.profile.threads, measure_all_threads);
        repeat_quick_orders(&t, ALL_THREADS);
    }
    save(&t.profile, path);
    printf("Saved %s\n", path);
    free(path);
    return EXIT_SUCCESS;
}
