// Fits straight lines on the device in two ways: by a batch that is captured in a graph, and inside a kernel.
//
//     nvcc -arch=sm_80 on_device.cu -lhoist
#include <cstdio>
#include <cstdlib>
#include <hoist.h>
#include <hoist/gels.cuh>
#include <vector>

constexpr int SERIES = 10000, POINTS = 64, TERMS = 2;

static void check(cudaError_t status)
{
    if (status != cudaSuccess) {
        fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
        exit(1);
    }
}

// A block has one series, and a thread one point of it.
__device__ static void make_point(double *design, double *values)
{
    design[threadIdx.x] = 1;
    design[POINTS + threadIdx.x] = threadIdx.x;
    values[threadIdx.x] = 2 + blockIdx.x * threadIdx.x;
}

__global__ static void make_series(double *design, double *values)
{
    make_point(design + blockIdx.x * POINTS * TERMS, values + blockIdx.x * POINTS);
}

__global__ static void make_and_fit(double *results)
{
    __shared__ double design[POINTS * TERMS], values[POINTS], tau[TERMS];

    make_point(design, values);
    const int info = hoist::gels(false, POINTS, TERMS, 1, design, POINTS, tau, values, POINTS);
    results[blockIdx.x * POINTS + threadIdx.x] = info == 0 ? values[threadIdx.x] : NAN;
}

static void fit_in_a_graph(double *design, double *values)
{
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t replay;
    hoist_batch batch = {};

    check(cudaStreamCreate(&stream));
    batch.precision = HOIST_DOUBLE;
    batch.count = SERIES;
    batch.on_device = 1;
    batch.stream = stream;
    const auto fit = [&] {
        const hoist_status status =
            hoist_gels_batch(&batch, 'N', POINTS, TERMS, 1, {design, POINTS * TERMS, POINTS, 0}, {},
                             {values, POINTS, POINTS, 0});
        if (status != HOIST_OK) {
            fprintf(stderr, "hoist: %s\n", hoist_status_text(status));
            exit(1);
        }
    };

    batch.workspace_query = &batch.workspace_bytes;
    fit();
    batch.workspace_query = nullptr;
    check(cudaMalloc(&batch.workspace, batch.workspace_bytes));

    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    make_series<<<SERIES, POINTS, 0, stream>>>(design, values);
    fit();
    check(cudaStreamEndCapture(stream, &graph));
    check(cudaGraphInstantiate(&replay, graph));
    for (int i = 0; i < 3; i++)
        check(cudaGraphLaunch(replay, stream));
}

// Each series begins with its intercept and its slope.
static int count_wrong(const char *way, double *results)
{
    std::vector<double> found(SERIES * POINTS);
    int wrong = 0;

    check(cudaMemcpy(found.data(), results, sizeof(double) * found.size(), cudaMemcpyDeviceToHost));
    check(cudaMemset(results, 0, sizeof(double) * found.size()));
    for (int s = 0; s < SERIES; s++)
        wrong += !(fabs(found[s * POINTS] - 2) < 1e-6 && fabs(found[s * POINTS + 1] - s) < 1e-6);
    printf("%s: %d lines, %d wrong\n", way, SERIES, wrong);
    return wrong;
}

int main()
{
    double *design, *values;

    check(cudaMalloc(&design, sizeof(double) * SERIES * POINTS * TERMS));
    check(cudaMalloc(&values, sizeof(double) * SERIES * POINTS));
    fit_in_a_graph(design, values);
    int wrong = count_wrong("in a graph", values);
    make_and_fit<<<SERIES, POINTS>>>(values);
    wrong += count_wrong("in a kernel", values);
    return wrong > 0;
}
