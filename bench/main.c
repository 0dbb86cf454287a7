/* hoist-bench: hoist's time from host memory to host memory, beside cuSOLVER's and the CPU LAPACK's. */
#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "case.h"
#include "support/residual.h"
#include "support/routes.h"

enum { MOST_ROWS = 256, MOST_REPEATS = 99, USAGE_ERROR = 2 };

static const char usage[] =
    "Usage: hoist-bench [OPTION]... [ROW]...\n"
    "Run it with libhoist.so preloaded. Times are medians, in milliseconds.\n\n"
    "A ROW is a routine, for its standard sizes, or ROUTINE:N, or ROUTINE:MxN for dgeqrf and a tall dgels.\n"
    "The routines are dsytrd, dgeqrf, dsytrf and dgels. Without a ROW, all standard rows run.\n\n"
    "  --cpu          also time the CPU's LAPACK, with one run\n"
    "  --no-cusolver  leave cuSOLVER out\n"
    "  --repeat N     timed runs, after one that is not timed (5)\n"
    "  --upper        factor the upper triangle\n";

static const char *const names[ROUTINES] = {"dsytrd", "dgeqrf", "dsytrf", "dgels"};

static const Row standard_rows[] = {
    {SYTRD, 1024, 1024},   {SYTRD, 2048, 2048}, {SYTRD, 4096, 4096}, {SYTRD, 8192, 8192},
    {SYTRD, 16384, 16384}, {GEQRF, 2048, 2048}, {GEQRF, 4096, 4096}, {GEQRF, 8192, 8192},
    {GEQRF, 16384, 16384}, {SYTRF, 2048, 2048}, {SYTRF, 4096, 4096}, {SYTRF, 8192, 8192},
    {SYTRF, 16384, 16384}, {GELS, 1048576, 64}, {GELS, 262144, 256}, {GELS, 65536, 1024},
};

typedef struct {
    int cpu, no_cusolver, upper, repeats;
    int count;
    Row rows[MOST_ROWS];
} Options;

typedef struct {
    Times times;
    double residual;
} Measurement;

static _Noreturn void refuse(const char *problem, const char *text)
{
    fprintf(stderr, "hoist-bench: %s: %s\nTry hoist-bench --help.\n", text, problem);
    exit(USAGE_ERROR);
}

static void add_row(Options *options, Row row)
{
    if (options->count == MOST_ROWS)
        refuse("at most 256 rows fit in one run", names[row.routine]);
    options->rows[options->count++] = row;
}

static void add_standard_rows(Options *options, Routine routine)
{
    for (size_t i = 0; i < sizeof standard_rows / sizeof *standard_rows; i++)
        if (standard_rows[i].routine == routine)
            add_row(options, standard_rows[i]);
}

static void parse_row(Options *options, const char *text)
{
    const size_t length = strcspn(text, ":");
    Routine routine = 0;

    while (routine < ROUTINES &&
           (length != strlen(names[routine]) || strncasecmp(text, names[routine], length) != 0))
        routine++;
    if (routine == ROUTINES)
        refuse("the routines are dsytrd, dgeqrf, dsytrf and dgels", text);
    if (!text[length]) {
        add_standard_rows(options, routine);
        return;
    }
    char *end;
    const long m = strtol(text + length + 1, &end, 10),
               n = *end == 'x' || *end == 'X' ? strtol(end + 1, &end, 10) : m;
    if (*end || m < 2 || n < 2 || m > INT_MAX || n > INT_MAX)
        refuse("a size is N or MxN, from 2 up", text);
    if (routine == GELS ? m < n : routine != GEQRF && m != n)
        refuse("the benchmark has no such shape for this routine", text);
    add_row(options, (Row){routine, (int)m, (int)n});
}

static void parse_options(Options *options, int argc, char **argv)
{
    const struct option known[] = {
        {"cpu", no_argument, &options->cpu, 1},     {"no-cusolver", no_argument, &options->no_cusolver, 1},
        {"upper", no_argument, &options->upper, 1}, {"repeat", required_argument, NULL, 'r'},
        {"help", no_argument, NULL, 'h'},           {0}};

    for (int option; (option = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        if (option == 'h' || option == '?') {
            fputs(usage, option == 'h' ? stdout : stderr);
            exit(option == 'h' ? EXIT_SUCCESS : USAGE_ERROR);
        }
        if (option == 'r') {
            char *end;
            const long repeats = strtol(optarg, &end, 10);
            if (*end || repeats < 1 || repeats > MOST_REPEATS)
                refuse("--repeat takes a number from 1 to 99", optarg);
            options->repeats = (int)repeats;
        }
    }
    for (int i = optind; i < argc; i++)
        parse_row(options, argv[i]);
    for (Routine routine = 0; optind == argc && routine < ROUTINES; routine++)
        add_standard_rows(options, routine);
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values, int count)
{
    qsort(values, (size_t)count, sizeof *values, ascending);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static Measurement measure(Case *c, Runner *run, int warm_ups, int repeats)
{
    double host[MOST_REPEATS], resident[MOST_REPEATS];

    for (int i = -warm_ups; i < repeats; i++) {
        reset_case(c);
        const Times times = run(c);
        host[most(i, 0)] = times.host;
        resident[most(i, 0)] = times.resident;
    }
    return (Measurement){{median(host, repeats), median(resident, repeats)}, residual_of(c)};
}

static Times run_hoist(Case *c)
{
    const Times times = run_lapack(c);
    if (!last_call_logged("route=gpu")) {
        fprintf(stderr, "hoist-bench: %s was not offloaded. Is libhoist.so preloaded, and is the GPU free?\n",
                names[c->row.routine]);
        exit(EXIT_FAILURE);
    }
    return times;
}

/* hoist reads its mode once, so the CPU's rows run in a child, before this process makes its first call. */
static const Measurement *measure_cpu(const Options *options)
{
    Measurement *results =
        mmap(NULL, MOST_ROWS * sizeof *results, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    int status = -1;

    if (results != MAP_FAILED && fork() == 0) {
        setenv("HOIST_MODE", "cpu", 1);
        for (int i = 0; i < options->count; i++) {
            Case c = new_case(options->rows[i], options->upper);
            results[i] = measure(&c, run_lapack, i == 0, 1);
            release_case(&c);
        }
        _exit(EXIT_SUCCESS);
    }
    if (wait(&status) < 0 || status != 0) {
        fputs("hoist-bench: the CPU's LAPACK did not finish\n", stderr);
        exit(EXIT_FAILURE);
    }
    return results;
}

/* Returns whether the residual passes. */
static bool print_time(Row row, Measurement result)
{
    const bool passes = result.residual <= tolerance(row.m, row.n);
    printf(" %9.2f %8.1e%s", result.times.host, result.residual, passes ? "" : " FAILS");
    return passes;
}

static bool print_row(const Options *options, Row row, const Measurement *cpu)
{
    Case c = new_case(row, options->upper);
    const Measurement hoist = measure(&c, run_hoist, 1, options->repeats);

    printf("%-7s %8d %6d |", names[row.routine], row.m, row.n);
    bool passes = print_time(row, hoist);
    if (!options->no_cusolver) {
        const Measurement vendor = measure(&c, run_cusolver, 1, options->repeats);
        printf(" | %9.2f", vendor.times.resident);
        passes &= print_time(row, vendor);
        printf(" %8.2fx %6.2fx", vendor.times.resident / hoist.times.host,
               vendor.times.host / hoist.times.host);
    }
    if (cpu) {
        printf(" |");
        passes &= print_time(row, *cpu);
        printf(" %7.1fx", cpu->times.host / hoist.times.host);
    }
    printf("\n");
    release_case(&c);
    return passes;
}

int main(int argc, char **argv)
{
    static Options options = {.repeats = 5};
    bool passes = true;

    parse_options(&options, argc, argv);
    const Measurement *cpu = options.cpu ? measure_cpu(&options) : NULL;
    setenv("HOIST_MODE", "gpu", 1);
    watch_routes();

    setvbuf(stdout, NULL, _IOLBF, 0);
    print_cuda_versions();
    printf("%23s | %-18s%s%s\n", "", "hoist",
           options.no_cusolver ? "" : " | cuSOLVER                      hoist's speed-up",
           cpu ? " | CPU" : "");
    printf("routine        m      n |      host residual%s%s\n",
           options.no_cusolver ? "" : " |  resident      host residual  resident    host",
           cpu ? " |      host residual speed-up" : "");
    for (int i = 0; i < options.count; i++)
        passes &= print_row(&options, options.rows[i], cpu ? &cpu[i] : NULL);
    return passes ? EXIT_SUCCESS : EXIT_FAILURE;
}
