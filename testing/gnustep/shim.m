// What Apple's runtime exports and GCC's does not. Classes, selectors, method lookup and Foundation are the real ones.
// objc_msgSend is the stand-in's trampoline, which asks find_implementation where to jump.
#import <Foundation/Foundation.h>
#include <objc/message.h>

__attribute__((visibility("hidden"))) IMP find_implementation(id receiver, SEL selector) {
    return receiver ? objc_msg_lookup(receiver, selector) : NULL;
}

void *objc_autoreleasePoolPush(void) {
    return [NSAutoreleasePool new];
}

void objc_autoreleasePoolPop(void *pool) {
    [(NSAutoreleasePool *)pool release];
}

// GCC's header has it as an inline function.
Class exported_object_getClass(id object) __asm__("object_getClass");
Class exported_object_getClass(id object) {
    return object_getClass(object);
}

// The backend opens no library that lacks this.
id MTLCreateSystemDefaultDevice(void) {
    return nil;
}
