/* Answers as macOS does, for MacOsTest. The structs have the fields of xnu's, in its order. */

typedef unsigned long u64;
enum { FAILED = -1, KERN_INVALID_ADDRESS = 1, KERN_INVALID_ARGUMENT = 4, TASK = 0x203 };

static int same(const char* a, const char* b) {
  while (*a && *a == *b) a++, b++;
  return *a == *b;
}

static int answer(const void* value, u64 size, void* out, u64* room) {
  if (*room < size) return FAILED;
  __builtin_memcpy(out, value, *room = size);
  return 0;
}

int sysctlbyname(const char* name, void* out, u64* room, void* replacement, u64 replacement_size) {
  if (replacement || replacement_size) return FAILED;
  if (same(name, "hw.memsize")) return answer(&(u64){24ul << 30}, 8, out, room);
  if (same(name, "machdep.cpu.brand_string")) return answer("Apple M2", 9, out, room);
  return FAILED;
}

struct usage {
  unsigned char uuid[16];
  u64 user_time, system_time, idle_wakeups, interrupt_wakeups, pageins, wired, resident, footprint, start, exit;
};

int proc_pid_rusage(int pid, int flavor, struct usage* usage) {
  if (pid != 42 || flavor != 0) return FAILED;
  *usage = (struct usage){.resident = 1 << 20, .footprint = 5ul << 30};
  return 0;
}

#pragma pack(4)
struct region {
  int protection, max_protection, inheritance, shared, reserved;
  u64 offset;
  int behavior;
  unsigned short wired;
};

unsigned mach_task_self_ = TASK;

int mach_vm_region(unsigned task, u64* address, u64* size, int flavor, struct region* info, unsigned* count,
                   unsigned* port) {
  static const u64 MAP[][3] = {{0x100004000, 0x8000, 3}, {0x10000c000, 0x4000, 5}, {0x200000000, 0x4000, 0}};
  if (task != TASK || flavor != 9 || *count < sizeof *info / sizeof(int)) return KERN_INVALID_ARGUMENT;
  for (int i = 0; i < 3; i++) {
    if (*address >= MAP[i][0] + MAP[i][1]) continue;
    *address = MAP[i][0], *size = MAP[i][1], *port = 0;
    *info = (struct region){.protection = MAP[i][2], .max_protection = 7};
    return 0;
  }
  return KERN_INVALID_ADDRESS;
}
