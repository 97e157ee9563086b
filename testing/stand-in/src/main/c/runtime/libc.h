// The little of C and POSIX that the stand-in uses. No system header is needed: the JVM has libc loaded already, and
// the dynamic linker finds these there.
#pragma once

typedef __SIZE_TYPE__ size_t;
typedef __UINTPTR_TYPE__ uintptr_t;

#define EXPORT __attribute__((visibility("default")))
#define PRINTF(text, first) __attribute__((format(printf, text, first)))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// Zero is an unlocked mutex and an idle condition. Both are larger than libc's on either architecture.
typedef struct { long opaque[8]; } Mutex;
typedef struct { long opaque[8]; } Condition;
typedef struct { long seconds, nanos; } Timespec;

enum { CLOCK_MONOTONIC = 1, PROT_READ_WRITE = 3, MAP_PRIVATE_ANONYMOUS_NORESERVE = 0x4022, STANDARD_ERROR = 2 };
enum { MS_ASYNC = 1, SC_PAGESIZE = 30, O_RDONLY = 0, F_OK = 0, PATH_MAX = 4096, MADV_WILLNEED = 3 };

#pragma GCC visibility push(default)
[[noreturn]] void abort(void);
void *realloc(void *memory, size_t size);
void free(void *memory);
void *mmap(void *address, size_t size, int protection, int flags, int file, long offset);
int msync(void *address, size_t size, int flags);
long sysconf(int name);
int posix_madvise(void *address, size_t size, int advice);
extern char **environ;
char *getenv(const char *name);
int atoi(const char *text);
int getpid(void);
int open(const char *path, int flags, ...);
int creat(const char *path, unsigned mode);
long read(int file, void *bytes, size_t size);
int close(int file);
int access(const char *path, int mode);
int mkdir(const char *path, unsigned mode);
int memcmp(const void *a, const void *b, size_t size);
void *memmove(void *to, const void *from, size_t size);
void *memcpy(void *to, const void *from, size_t size);
void *memset(void *memory, int byte, size_t size);
void *memmem(const void *bytes, size_t size, const void *wanted, size_t wanted_size);
size_t strlen(const char *text);
char *strstr(const char *text, const char *wanted);
int strcmp(const char *a, const char *b);
int strncmp(const char *a, const char *b, size_t size);
PRINTF(2, 3) int dprintf(int file, const char *format, ...);
PRINTF(3, 4) int snprintf(char *to, size_t size, const char *format, ...);
PRINTF(3, 0) int vsnprintf(char *to, size_t size, const char *format, __builtin_va_list arguments);
int clock_gettime(int clock, Timespec *time);
int pthread_mutex_lock(Mutex *mutex);
int pthread_mutex_unlock(Mutex *mutex);
int pthread_cond_wait(Condition *condition, Mutex *mutex);
int pthread_cond_signal(Condition *condition);
int pthread_cond_broadcast(Condition *condition);
#pragma GCC visibility pop
