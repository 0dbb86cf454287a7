/* NumPy asks for huge pages for its arrays, but its linalg and SciPy's take LAPACK's copies of them from
 * malloc. The first touches of those take several times as long as the GPU's call. So these modules' large
 * blocks get the same advice. */
#ifndef HOIST_PYTHON_BUFFERS_H
#define HOIST_PYTHON_BUFFERS_H

/* For any object that has been relocated, before its constructors run. */
void advise_python_buffers(const void *object);

#endif
