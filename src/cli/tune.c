/* hoist tune: times each family on the LAPACK itself and through the shim, and saves the profile. Both are
 * opened locally, so the LAPACK's calls to itself never reach hoist. */
#include <dlfcn.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli.h"
#include "installed.h"
#include "shim/link/cards.h"
#include "shim/loader/library.h"
#include "shim/process/config.h"

enum {
    SMALLEST = 16,
    LARGEST = 2048,
    QUICK_MICROSECONDS =
        10000, /* on one thread: the routes cross below this, so such orders are timed three times */
    LONGEST_MICROSECONDS = 200000, /* after which a routine gets no larger order */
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

/* The shim's log shows whether the calls got there. */
static int64_t time_on_gpu(const Tuner *t, Family family, Type type, int64_t n)
{
    const int64_t time = time_routine(t->shim.handle, family, type, n);
    const char *const refusal = find_refusal();

    if (refusal)
        stop(EXIT_FAILURE, "the GPU did not take a call (%s), so nothing was saved", refusal);
    return time;
}

static void start_gpu(Tuner *t)
{
    char *path;

    /* A profile is of one card, and a forced call would take all devices. */
    if (config()->devices.count > 1) {
        char *const first = formatted("%d", config()->devices.cards[0]);
        setenv("HOIST_DEVICES", first, 1);
        free(first);
    }
    force_offloads(false);
    t->shim = open_shim();
    time_on_gpu(t, FAMILY_GEQRF, REAL64, SMALLEST);

    const ChosenCards card = choose_cards(open_backend(t->shim, &path));
    memcpy(t->profile.card, card.facts.name, sizeof t->profile.card);
    free(path);
}

/* Two orders to each octave, and four where the routes cross: a LAPACK's time jumps there, as it takes to
 * threads. */
static int64_t next_order(int64_t n)
{
    const int64_t octave = INT64_C(1) << (63 - __builtin_clzll((uint64_t)n));
    return n + octave / (n >= 32 && n < 256 ? 4 : 2);
}

/* The GPU's calls follow each other, as a pause makes the next ones
 * slower. */
static void measure_one_thread_and_gpu(Tuner *t, Family family, Type type)
{
    Curve *curve = &t->profile.curves[family][type];
    Sample *const s = curve->samples;

    for (int64_t n = SMALLEST;
         n <= t->largest && (n == SMALLEST || s[curve->count - 1].one_thread < LONGEST_MICROSECONDS);
         n = next_order(n)) {
        const int64_t time = time_routine(t->lapack, family, type, n);
        s[curve->count++] = (Sample){n, time, .all_threads = time};
    }
    for (int i = 0; i < curve->count; i++)
        s[i].gpu = time_on_gpu(t, family, type, s[i].n);
}

static void measure_all_threads(Tuner *t, Family family, Type type)
{
    Curve *curve = &t->profile.curves[family][type];

    for (Sample *s = curve->samples; s < curve->samples + curve->count; s++)
        s->all_threads = time_routine(t->lapack, family, type, s->n);
}

static void measure_each(Tuner *t, int64_t threads, void (*measure)(Tuner *, Family, Type))
{
    if (t->set_threads)
        t->set_threads((int)threads);
    fprintf(stderr, "%s beside %s on %" PRId64 " of %" PRId64 " threads:\n", t->profile.card,
            t->profile.lapack, threads, t->profile.threads);
    for (Family family = 0; family < FAMILIES; family++)
        for (Type type = 0; type <= COMPLEX128; type++) {
            const Curve *curve = &t->profile.curves[family][type];

            measure(t, family, type);
            int first = curve->count;
            while (first > 0 && curve->samples[first - 1].gpu < curve->samples[first - 1].all_threads)
                first--;
            fprintf(stderr, "[%2d/%d] %c %s: the GPU is %s n = %" PRId64 "\n",
                    (int)family * PRECISIONS + (int)type + 1, FAMILIES * PRECISIONS, "sdcz"[type],
                    family_name(family), first < curve->count ? "faster from" : "still slower at",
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
    static int64_t second[FAMILIES * PRECISIONS][MOST_SAMPLES];

    fputs("Repeating the small orders.\n", stderr);
    for (int i = 0; i < 2 * FAMILIES * PRECISIONS; i++) {
        const int number = i % (FAMILIES * PRECISIONS);
        const Family family = (Family)(number / PRECISIONS);
        const Type type = (Type)(number % PRECISIONS);
        Curve *curve = &t->profile.curves[family][type];

        for (int k = 0; k < curve->count && curve->samples[k].one_thread < QUICK_MICROSECONDS; k++) {
            const int64_t n = curve->samples[k].n;
            const int64_t time =
                column == GPU ? time_on_gpu(t, family, type, n) : time_routine(t->lapack, family, type, n);
            int64_t *kept = time_in(&curve->samples[k], column);

            if (i == number)
                second[number][k] = time;
            else
                *kept = median_of(*kept, second[number][k], time);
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
