// The ways in which an object can answer a message that its public class does not implement. The names that start with
// MTL are there for the selftest's comparison to find.
#import <Foundation/Foundation.h>

@protocol MTLBuffer
- (NSUInteger)length;
@optional
- (uint64_t)gpuAddress;
@end

@interface PrivateBuffer : NSObject <MTLBuffer>
@end

@implementation PrivateBuffer
- (NSUInteger)length {
    return 42;
}

// The backend declares two words.
- (void)didModifyRange:(NSUInteger)start {
}
@end

static NSUInteger lazy_length(id self, SEL selector) {
    return 43;
}

@interface LazyBuffer : NSObject
@end

@implementation LazyBuffer
+ (BOOL)resolveInstanceMethod:(SEL)selector {
    return sel_isEqual(selector, @selector(length)) && class_addMethod(self, selector, (IMP)lazy_length, "Q@:");
}
@end

// It does not even say that it responds.
@interface RedirectingBuffer : NSObject
@end

@implementation RedirectingBuffer
- (id)forwardingTargetForSelector:(SEL)selector {
    return [[PrivateBuffer new] autorelease];
}
@end

@interface ProxyBuffer : NSProxy
@end

@implementation ProxyBuffer
+ (id)new {
    return [self alloc];
}

- (BOOL)respondsToSelector:(SEL)selector {
    return [PrivateBuffer instancesRespondToSelector:selector];
}

- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector {
    return [PrivateBuffer instanceMethodSignatureForSelector:selector];
}

- (void)forwardInvocation:(NSInvocation *)invocation {
    [invocation invokeWithTarget:[[PrivateBuffer new] autorelease]];
}
@end

@interface MTLHeapDescriptor : NSObject
@end

@implementation MTLHeapDescriptor
@end

@interface PrivateHeapDescriptor : MTLHeapDescriptor
@end

@implementation PrivateHeapDescriptor
- (void)setSize:(NSUInteger)size {
}

// The backend declares 64 bits.
- (void)setType:(int)type {
}
@end
