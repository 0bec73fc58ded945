#ifndef MOTES_BASE_THREAD_LOCAL_H
#define MOTES_BASE_THREAD_LOCAL_H

#ifdef _MSC_VER
#define MOTES_THREAD_LOCAL __declspec(thread)
#else
#define MOTES_THREAD_LOCAL _Thread_local
#endif

#endif
