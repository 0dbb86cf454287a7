/* hoist doctor: takes the shim's steps one by one, and says what each finds. */
#include <dlfcn.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

#include "cli.h"
#include "description/prototypes.h"
#include "interpreters.h"
#include "program.h"
#include "shim/link/link.h"
#include "shim/loader/wrapped.h"
#include "shim/route/calibration.h"
#include "shim/route/model.h"
#include "shim/route/multi_gpu.h"
#include "shim/route/policy.h"
#include "timing.h"

#define UNKNOWN_KIND "of an unknown kind, and taken to be as fast as OpenBLAS"

enum { LARGEST_ORDER = 65536, TEST_ORDER = 70 };

static const char usage[] = "Usage: hoist doctor [PROGRAM]\n"
                            "Shows the driver, the cards, the LAPACK and the sizes from which the GPU is "
                            "used, and runs a self-test.\n"
                            "For a program, which is not run, it says whether hoist can reach its LAPACK.\n"
                            "Python, R, Octave and Julia are run on a few lines of hoist's own instead.\n"
                            "The exit status is 1 if something keeps calls off the GPU.\n";

/* The first thing that keeps calls off the GPU. */
static const char *obstacle;

__attribute__((format(printf, 3, 4))) static void show(const char *topic, const char *trouble,
                                                       const char *format, ...)
{
    va_list values;

    printf("%-10s ", topic);
    va_start(values, format);
    vprintf(format, values);
    va_end(values);
    putchar('\n');
    fflush(stdout);
    obstacle = obstacle ? obstacle : trouble;
}

static void show_driver(void)
{
    void *const driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_LOCAL);
    int (*const get_version)(int *) =
        driver ? (int (*)(int *))as_function(dlsym(driver, "cuDriverGetVersion")) : NULL;
    int version;

    if (get_version && get_version(&version) == 0)
        show("driver", NULL, "for CUDA %d.%d", version / 1000, version % 1000 / 10);
    else
        show("driver", config()->module ? NULL : "this machine has no NVIDIA driver",
             "none: libcuda.so.1 cannot be loaded");
}

static void show_cards(const Greeting *greeting)
{
    const ChosenCards *const chosen = &greeting->cards;
    const char *const visible = getenv("CUDA_VISIBLE_DEVICES");

    for (int i = 0; i < greeting->card_count; i++) {
        const CardFacts *const card = &greeting->survey[i].facts;
        const char *const refusal = greeting->survey[i].refusal;
        show("card", NULL, "%d: %s, %" PRId64 " GB, %" PRId64 " Gflop/s in double precision%s%s", i,
             card->name, card->memory_bytes >> 30, card->double_rate,
             *refusal                                               ? "; left alone, because "
             : has_card(&chosen->devices, chosen->devices.count, i) ? "; this process's"
                                                                    : "",
             refusal);
    }
    if (chosen->devices.count > 1)
        show("devices", NULL, "%d, which exchange values through %s", chosen->devices.count,
             chosen->are_linked ? "each other's memory" : "the host, because their cards are not linked");
    if (chosen->usable == 0)
        show("card", "there is no card that hoist can use", "none%s%s%s%s",
             *greeting->trouble ? ": " : " is usable", greeting->trouble,
             visible ? "; CUDA_VISIBLE_DEVICES=" : "", visible ? visible : "");
}

static ChosenCards show_worker(Shim shim)
{
    const Greeting *const greeting = greet_worker(shim.directory);

    if (greeting->reception == CANNOT_SERVE) {
        show("worker", "hoist cannot start the process that runs CUDA", "none: %s", greeting->trouble);
        return (ChosenCards){0};
    }
    show("worker", NULL, "%s/" WORKER_FILE ", process %d", shim.directory, greeting->pid);
    if (greeting->reception == NO_MODULE) {
        show("module", "the GPU module is missing, as after --without-cuda, or lacks CUDA's libraries",
             "%s cannot be loaded: %s", greeting->module, greeting->trouble);
        return (ChosenCards){0};
    }
    show("module", NULL, "%s", greeting->module);
    show_cards(greeting);
    return greeting->cards;
}

/* The least order from which the GPU stays ahead, in steps of 6%, or 0. */
static int64_t crossover(RoutineNumber routine, Type type, Library library, const CardFacts *card)
{
    int64_t least = 0;

    for (int64_t n = LARGEST_ORDER;
         n >= 16 && is_faster_on_gpu(measured_cost(routine, type, n), library, card); n -= n / 16)
        least = n;
    return least;
}

static void show_crossovers(Library library, const CardFacts *card)
{
    show("profile", NULL, "%s",
         calibration_on(card, library.vendor).is_own ? "this machine's, from hoist tune"
                                                     : "the defaults; hoist tune measures this machine");
    show("crossover", NULL, "the orders from which %s is used, once its start has paid off",
         card ? "the GPU" : "an H100");
    show("", NULL, "%-5s %6s %6s %6s %6s", "", "s", "d", "c", "z");
    for (RoutineNumber routine = 0; routine < ROUTINES; routine++) {
        if (!has_curve(routine))
            continue;
        printf("%-10s %-5s", "", variant_of(routine, REAL64).description->name);
        for (Type type = 0; type <= COMPLEX128; type++) {
            const int64_t n = crossover(routine, type, library, card);
            n ? printf(" %6" PRId64, n) : printf(" %6s", "never");
        }
        putchar('\n');
    }
}

static void show_scaling(Library library, const ChosenCards *cards)
{
    static const RoutineNumber shown[] = {ROUTINE_geqrf, ROUTINE_sytrd, ROUTINE_syevd};

    show("spreading", NULL, "by order, the cards that pay and the speed-up that the model expects of them");
    for (size_t i = 0; i < sizeof shown / sizeof *shown; i++) {
        const Variant routine = variant_of(shown[i], REAL64);

        printf("%-10s d%s", "", routine.description->name);
        for (int64_t n = LARGEST_ORDER / 8; n <= LARGEST_ORDER; n *= 2) {
            int64_t values[MOST_ARGUMENTS];
            Request request;

            sketch_measured_call(routine, n, &request, values);
            const Cost cost = routine.description->cost(&request.problem);
            const Forecast f = forecast(cost, library, &cards->facts);
            const Scaling best = best_scaling(&request.problem, cost, f, cards);
            printf("  %" PRId64 ": %d, %.1fx", n, best.devices, (double)best.on_one / (double)best.time);
        }
        putchar('\n');
    }
}

static Library show_system_lapack(void)
{
    void *const lapack = dlopen("liblapack.so.3", RTLD_LAZY | RTLD_LOCAL);
    const Library library = identify_library(lapack ? inside(lapack) : NULL);

    if (!lapack)
        show("LAPACK", NULL, "%s; a program may bring its own", dlerror());
    else if (library.threads)
        show("LAPACK", NULL, "%s: %s, threads: %d", file_of(lapack), library.vendor->name, library.threads());
    else
        show("LAPACK", NULL, "%s: " UNKNOWN_KIND, file_of(lapack));
    return library;
}

/* Opening it would run its constructors, so it cannot be asked for its threads. */
static Library show_programs_lapack(const Program *program)
{
    if (program->lapack)
        show("LAPACK", NULL, "%s: %s", program->lapack,
             program->vendor->get_threads ? program->vendor->name : UNKNOWN_KIND);
    else
        show("LAPACK", NULL, "the program has no shared one, and what it brings is " UNKNOWN_KIND);
    return (Library){program->vendor, NULL};
}

static int probed_threads;

static int count_probed_threads(void)
{
    return probed_threads;
}

static Library library_like(const UsedLibrary *used)
{
    const Vendor *vendor = vendors;

    while (vendor->get_threads && strcmp(vendor->name, used->vendor) != 0)
        vendor++;
    probed_threads = (int)used->threads;
    return (Library){vendor, used->threads > 0 ? count_probed_threads : NULL};
}

/* The last library is shown, since an interpreter may use another as it starts. */
static void show_client(const char *client, const ProbeResult *probe, Library *first)
{
    const Summary *const s = &probe->summary;
    const int64_t count = min(s->library_count, MOST_LIBRARIES);

    if (probe->end == NOT_INSTALLED) {
        show(client, NULL, "not installed");
    } else if (probe->end == PROBE_FAILED) {
        show(client, "the interpreter has failed on hoist's probe", "the probe has failed: %s",
             probe->last_words);
    } else if (!s->routines || count == 0) {
        show(client, "hoist does not reach the interpreter's LAPACK", "not reached: %s",
             s->processes > 0 ? s->cause.text
                              : "the interpreter does not load hoist, or does not end by exit");
    } else {
        const UsedLibrary *const used = &s->libraries[count - 1];

        if (used->threads > 0)
            show(client, NULL, "hoist reaches %s: %s, threads: %" PRId64, used->file, used->vendor,
                 used->threads);
        else
            show(client, NULL, "hoist reaches %s: " UNKNOWN_KIND, used->file);
        *first = first->vendor ? *first : library_like(used);
    }
}

/* Returns the first library that it has found, or one without a vendor. */
static Library show_interpreter(const char *path, Shim shim)
{
    Library first = {0};

    show("program", NULL,
         "%s: an interpreter, which is now run on a small system of equations of hoist's own", path);
    for (const Snippet *snippet = next_snippet(path, NULL); snippet; snippet = next_snippet(path, snippet)) {
        ProbeResult *const probe = run_interpreter(path, snippet, shim);

        show_client(snippet->client, probe, &first);
        free(probe);
    }
    return first;
}

/* After an offload the shim asks a LAPACK only for the best workspace, which the self-test does not need. */
static void stand_in(void) {}

static void stand_in_version(int64_t *major)
{
    *major = 3;
}

/* HOIST_VERIFY checks the results. */
static void test_self(Shim shim)
{
    static const WrappedSymbol no_lapack[] = {
#define PRECISION(interface, symbol, ...) IF_STATIC_##interface({#symbol "_", stand_in}, )
#define ROUTINE EACH_PRECISION
#include "routines/routines.def"
        {"ilaver_", (Function)stand_in_version}, {0}};
    int count = 0;

    ((void (*)(const WrappedSymbol *))as_function(dlsym(shim.handle, "hoist_wrap_lapack")))(no_lapack);
    force_offloads(true);
    /* ormqr and gecon have no probe. */
    for (RoutineNumber number = 0; number < ROUTINES; number++)
        for (Type type = 0;
             type <= COMPLEX128 && has_curve(number) && number != ROUTINE_ormqr && number != ROUTINE_gecon;
             type++, count++) {
            const Variant routine = variant_of(number, type);

            time_routine(shim.handle, routine, TEST_ORDER, 0);
            const char *const refusal = find_refusal();
            if (refusal) {
                show("self-test", "the self-test has failed", "%c %s stayed on the CPU: %s", "sdcz"[type],
                     routine.description->name, refusal);
                return;
            }
        }
    show("self-test", NULL, "passed: %d routines ran on the GPU, with small residuals", count);
}

int doctor(int argc, char **argv)
{
    static const struct option known[] = {{"help", no_argument, NULL, 'h'}, {0}};
    static Program program;
    static Shim shim;

    answer_help(getopt_long(argc, argv, "+", known, NULL), usage);
    shim = open_shim();
    if (optind < argc)
        program = examine_program(argv[optind], shim);

    show("library", NULL, "%s/" SHIM_FILE ", version " PACKAGE_VERSION, shim.directory);
    const bool is_interpreter = program.path && !program.is_obstacle && next_snippet(program.path, NULL);
    Library library = is_interpreter ? show_interpreter(program.path, shim) : (Library){0};
    if (program.path && !is_interpreter)
        show("program", program.is_obstacle ? program.finding : NULL, "%s: %s", program.path,
             program.finding);
    if (program.path && *program.other_routines)
        show("not taken", NULL, "%s. These run in its LAPACK, whose own large calls hoist may still take",
             program.other_routines);
    if (config()->mode == MODE_CPU)
        show("settings", "HOIST_MODE is cpu", "HOIST_MODE=cpu forwards every call");
    show_driver();
    const ChosenCards card = show_worker(shim);
    if (!library.vendor)
        library = is_interpreter ? identify_library(NULL)
                  : program.path ? show_programs_lapack(&program)
                                 : show_system_lapack();
    show_crossovers(library, card.usable ? &card.facts : NULL);
    if (card.apart > 1)
        show_scaling(library, &card);
    if (card.usable)
        test_self(shim);
    else
        show("self-test", NULL, "not run: it needs a card");
    if (obstacle)
        printf("\nCalls would stay on the CPU: %s.\n", obstacle);
    return obstacle ? EXIT_FAILURE : EXIT_SUCCESS;
}
