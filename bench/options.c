/* The benchmark's command line, and its standard rows. */
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "bench.h"

enum { USAGE_ERROR = 2 };

static const char usage[] =
    "Usage: hoist-bench [OPTION]... [ROW]...\n"
    "Run it with libhoist.so preloaded. Times are medians, in milliseconds.\n\n"
    "A ROW is a routine, for its standard sizes, or ROUTINE:N, or ROUTINE:MxN. A routine is a name such as\n"
    "zhetrd; a name without its first letter, for each precision of --precision; or all. Without a ROW, the\n"
    "standard sizes of sytrd, geqrf, sytrf, potrf, getrf, gels, syevd and gemm run.\n\n"
    "  --precision LETTERS  any of s, d, c and z (d)\n"
    "  --cpu                also time the CPU's LAPACK, with one run\n"
    "  --nvblas             also time NVBLAS on the rows of BLAS, with the better of tiles of 2048 and 8192\n"
    "  --routes             instead, compare the cost model's choice with the faster of the two routes\n"
    "  --no-cusolver        leave cuSOLVER out\n"
    "  --padded             give each matrix spare rows, and leave cuSOLVER out\n"
    "  --repeat N           timed runs, after one that is not timed (5); one that takes a second is the "
    "last\n"
    "  --threads N          make the calls from N threads at once, and show the time for each call\n"
    "  --processes          with --threads, from forked processes instead\n"
    "  --nrhs N             right-hand sides (1)\n"
    "  --values             eigenvalues or singular values without vectors\n"
    "  --input NAME         for gehrd, gees, geev and geevx: random, grcar, companion, cyclic, markov,\n"
    "                       badly-scaled, reducible, jordan, dense-jordan, zero, huge or tiny (random)\n"
    "  --upper, --right, --adjoint   for UPLO, SIDE and TRANS\n";

/* Any other routine has one row, of OTHER_ORDER. */
static const struct {
    Routine routine;
    int m, n;
} standard_rows[] = {
    {SYTRD, 1024, 1024},   {SYTRD, 2048, 2048}, {SYTRD, 4096, 4096}, {SYTRD, 8192, 8192},
    {SYTRD, 16384, 16384}, {GEQRF, 2048, 2048}, {GEQRF, 4096, 4096}, {GEQRF, 8192, 8192},
    {GEQRF, 16384, 16384}, {SYTRF, 2048, 2048}, {SYTRF, 4096, 4096}, {SYTRF, 8192, 8192},
    {SYTRF, 16384, 16384}, {GELS, 1048576, 64}, {GELS, 262144, 256}, {GELS, 65536, 1024},
    {POTRF, 2048, 2048},   {POTRF, 4096, 4096}, {POTRF, 8192, 8192}, {POTRF, 16384, 16384},
    {SYEVD, 2048, 2048},   {SYEVD, 4096, 4096}, {SYEVD, 8192, 8192}, {SYEVD, 16384, 16384},
    {GETRF, 2048, 2048},   {GETRF, 4096, 4096}, {GETRF, 8192, 8192}, {GETRF, 16384, 16384},
    {GEMM, 1024, 1024},    {GEMM, 4096, 4096},  {GEMM, 8192, 8192},  {GEMM, 16384, 16384},
    {GESDD, 2048, 2048},   {GESDD, 4096, 4096}, {GESDD, 8192, 8192}, {GESDD, 16384, 16384},
    {GESDD, 65536, 1024},  {GEEV, 1024, 1024},  {GEEV, 2048, 2048},  {GEEV, 4096, 4096},
    {GEEV, 8192, 8192},
};

enum { OTHER_ORDER = 4096, BLOCK = 64 };

static struct {
    const char *precisions;
    int upper, right, adjoint, values, nrhs;
} chosen = {.precisions = "d", .nrhs = 1};

static _Noreturn void refuse(const char *problem, const char *text)
{
    fprintf(stderr, "hoist-bench: %s: %s\nTry hoist-bench --help.\n", text, problem);
    exit(USAGE_ERROR);
}

static void add_row(Options *options, Shape shape, int m, int n)
{
    if (options->count == MOST_ROWS)
        refuse("at most 512 rows fit in one run", name_of(shape).text);
    if (options->input != RANDOM && !takes_any_input(shape.routine))
        refuse("--input is for gehrd, gees, geev and geevx", name_of(shape).text);
    if (chosen.right && takes(shape, ARG_SIDE))
        shape.side = 'R';
    shape = sized(shape, m, n);
    shape.nb = least(BLOCK, shape.k);
    shape.nrhs = chosen.nrhs;
    if (chosen.upper && takes(shape, ARG_UPLO))
        shape.uplo = 'U';
    if (chosen.values)
        shape.jobz = 'N';
    if (chosen.values && takes(shape, ARG_JOBU))
        shape.jobu = shape.jobvt = 'N';
    if (chosen.values && takes(shape, ARG_W) && shape.routine != TRSEN)
        shape = with_options(shape, shape.routine == HSEQR ? "EN" : shape.routine == GEEVX ? "BNNN" : "NN");
    if (chosen.adjoint && takes(shape, ARG_TRANS))
        shape.trans = is_complex(shape.precision) ? 'C' : 'T';
    options->rows[options->count++] = shape;
}

static void add_standard_rows(Options *options, Shape shape)
{
    const int before = options->count;

    for (size_t i = 0; i < sizeof standard_rows / sizeof *standard_rows; i++)
        if (standard_rows[i].routine == shape.routine)
            add_row(options, shape, standard_rows[i].m, standard_rows[i].n);
    if (options->count == before)
        add_row(options, shape, OTHER_ORDER, OTHER_ORDER);
}

static bool is_word(const char *text, size_t length, const char *word)
{
    return length == strlen(word) && strncasecmp(text, word, length) == 0;
}

/* The real name stands for the Hermitian routine too, where there is no complex symmetric one. */
static bool is_named(Shape shape, const char *text, size_t length)
{
    Shape real = shape;
    const char letter = PRECISION_LETTERS[shape.precision];

    real.precision = has(shape.routine, COMPLEX_SYMMETRIC) ? shape.precision : DOUBLE;
    if (is_word(text, length, name_of(shape).text))
        return true;
    return strcasestr(chosen.precisions, (char[]){letter, '\0'}) &&
           (is_word(text, length, "all") || is_word(text, length, name_of(shape).text + 1) ||
            is_word(text, length, name_of(real).text + 1));
}

static int parse_number(const char *text, char **end, long lowest, long highest, const char *problem,
                        const char *whole_text)
{
    const long number = strtol(text, end, 10);
    if (number < lowest || number > highest || (**end && !(whole_text != text && strchr("xX", **end))))
        refuse(problem, whole_text);
    return (int)number;
}

static void parse_row(Options *options, const char *text)
{
    static const char problem[] = "a size is N or MxN, from 2 to 1000000000";
    const size_t length = strcspn(text, ":");
    const int before = options->count;
    char *end = NULL;
    const int m = text[length] ? parse_number(text + length + 1, &end, 2, 1000000000, problem, text) : 0;
    const int n = end && *end ? parse_number(end + 1, &end, 2, 1000000000, problem, text) : m;

    if (end && *end)
        refuse(problem, text);
    for (int i = 0; i < ROUTINES * PRECISIONS * 2; i++) {
        Shape shape = plain_shape((Routine)(i / 2 / PRECISIONS), (Precision)(i / 2 % PRECISIONS));
        shape.symmetric = i % 2;
        if ((shape.symmetric && !(is_complex(shape.precision) && has(shape.routine, COMPLEX_SYMMETRIC))) ||
            !exists_in(shape.routine, shape.precision) || !is_named(shape, text, length))
            continue;
        if (m != n && !takes(shape, ARG_M))
            refuse("this routine's matrix is square", text);
        if (m > 0)
            add_row(options, shape, m, n);
        else
            add_standard_rows(options, shape);
    }
    if (options->count == before)
        refuse("hoist has no such routine in the chosen precisions", text);
}

static InputKind parse_input(const char *text)
{
    for (InputKind kind = 0; kind < INPUT_KINDS; kind++)
        if (strcasecmp(text, name_of_input(kind)) == 0)
            return kind;
    refuse("--input has no such matrix", text);
}

void parse_options(Options *options, int argc, char **argv)
{
    static const char *const defaults[] = {"sytrd", "geqrf", "sytrf", "potrf",
                                           "getrf", "gels",  "syevd", "gemm"};
    const struct option known[] = {{"cpu", no_argument, &options->cpu, 1},
                                   {"nvblas", no_argument, &options->nvblas, 1},
                                   {"routes", no_argument, &options->routes, 1},
                                   {"no-cusolver", no_argument, &options->no_cusolver, 1},
                                   {"processes", no_argument, &options->processes, 1},
                                   {"padded", no_argument, &options->padded, 1},
                                   {"upper", no_argument, &chosen.upper, 1},
                                   {"right", no_argument, &chosen.right, 1},
                                   {"adjoint", no_argument, &chosen.adjoint, 1},
                                   {"values", no_argument, &chosen.values, 1},
                                   {"precision", required_argument, NULL, 'p'},
                                   {"repeat", required_argument, NULL, 'r'},
                                   {"threads", required_argument, NULL, 't'},
                                   {"nrhs", required_argument, NULL, 'n'},
                                   {"input", required_argument, NULL, 'i'},
                                   {"help", no_argument, NULL, 'h'},
                                   {0}};
    char *end;

    options->repeats = 5;
    options->input = RANDOM;
    for (int option; (option = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        if (option == 'h' || option == '?') {
            fputs(usage, option == 'h' ? stdout : stderr);
            exit(option == 'h' ? EXIT_SUCCESS : USAGE_ERROR);
        }
        if (option == 'r')
            options->repeats =
                parse_number(optarg, &end, 1, MOST_REPEATS, "--repeat takes a number from 1 to 99", optarg);
        if (option == 't')
            options->threads =
                parse_number(optarg, &end, 1, MOST_THREADS, "--threads takes a number from 1 to 64", optarg);
        if (option == 'n')
            chosen.nrhs =
                parse_number(optarg, &end, 1, 1000000, "--nrhs takes a number from 1 to 1000000", optarg);
        if (option == 'i')
            options->input = parse_input(optarg);
        if (option == 'p')
            chosen.precisions = optarg;
    }
    options->no_cusolver |= options->padded;
    if (chosen.precisions[strspn(chosen.precisions, "sdczSDCZ, ")])
        refuse("the precisions are s, d, c and z", chosen.precisions);
    for (int i = optind; i < argc; i++)
        parse_row(options, argv[i]);
    for (size_t i = 0; optind == argc && i < sizeof defaults / sizeof *defaults; i++)
        parse_row(options, defaults[i]);
}
