/* For the module for batches. A kernel must be launched by the CUDA runtime that
 * it is linked with, and that takes the context which is current. */
#include "cuda_stream.h"

Error stream_launch(Stream *stream, const void *kernel, Grid grid, void *argument)
{
    return launch_on_current_device(stream, kernel, grid, argument);
}
