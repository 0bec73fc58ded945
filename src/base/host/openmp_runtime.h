/* The OpenMP runtime's workers outlive every world. If a plug-in is the runtime's only user, to
 * unload the plug-in would unmap the code that they are running. */
#ifndef MOTES_BASE_HOST_OPENMP_RUNTIME_H
#define MOTES_BASE_HOST_OPENMP_RUNTIME_H

typedef void motes_any_function(void);

/* Keeps the runtime, of which `member` is a function, loaded until the process ends. The plug-in
 * itself can still be unloaded. Only a thread's first call costs anything. */
void motes_keep_openmp_loaded(motes_any_function *member);

#endif
