/* The floating-point environment, from the processor's registers, because fenv.h's functions are in libm. */
#ifndef HOIST_ENVIRONMENT_H
#define HOIST_ENVIRONMENT_H

/* Without the caller's traps, rounding mode and cancellation. Its flags stay as they were. */
void in_default_environment(void (*work)(void *), void *argument);

#endif
