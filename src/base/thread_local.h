/* The keyword for a variable of which each thread has its own, since compilers differ on it. */
#ifndef MOTES_BASE_THREAD_LOCAL_H
#define MOTES_BASE_THREAD_LOCAL_H

#ifdef _MSC_VER
#define MOTES_THREAD_LOCAL __declspec(thread)
#else
#define MOTES_THREAD_LOCAL _Thread_local
#endif

#endif
