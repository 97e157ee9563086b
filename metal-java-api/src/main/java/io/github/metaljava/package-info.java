/**
 * Typed, checked Metal compute. Kernels in the Metal Shading Language (MSL) run on a Mac's GPU, and for tests on the CPU
 * or an NVIDIA GPU.
 *
 * <h2 id="model">A first kernel</h2>
 *
 * {@link Metal} opens a {@link Device}. The device compiles source into a {@link Library}, and allocates
 * {@link DeviceBuffer}s. Each kernel of the library becomes a {@link ComputePipeline}, which runs once for each thread
 * of a {@link Grid}. With this source:
 *
 * {@snippet file="snippets/kernels.metal" region=saxpy}
 *
 * the host's part is:
 *
 * {@snippet class=snippets.Running region=first}
 *
 * <p>Arguments go in the order of the kernel's indices: buffers, then {@link ThreadgroupMemory}, {@link Texture}s and
 * {@link Sampler}s. A {@code constant} parameter also takes a Java value, such as a number or a record, which the
 * library writes with the kernel's own padding. {@link BufferType} lays out buffers of records in the same way.
 *
 * <h2 id="ways">Three ways to dispatch</h2>
 *
 * <ul>
 *   <li><b>{@link ComputePipeline#run}</b> makes one dispatch, and a {@link Batch} makes many. Both pick a group size,
 *       round threadgroup memory up, and skip an empty grid.
 *   <li><b>Typed kernels</b> are the methods of an interface of your own, which {@link Library#bind(Class)} checks once
 *       and implements. Their buffers may declare an {@link Extent}.
 *   <li><b>The encoder API</b> has a {@link CommandQueue}, a {@link CommandBuffer} and a {@link ComputeEncoder}. Host code
 *       in Swift or Objective-C ports to it line by line, and it changes nothing silently.
 * </ul>
 *
 * <h2 id="order">Order and waiting</h2>
 *
 * Work is recorded, then committed, and then runs by itself; its {@link Submission} tells when it has ended. Values are
 * copied when a dispatch is recorded, and buffers are read when it runs. {@code run} and batches share the device's own
 * queue, in the order of their commits. Work on two queues keeps that order too where it conflicts, unless an
 * {@link Event} says otherwise.
 *
 * <p>Reading or writing a buffer on the host first waits for the committed work that conflicts with those bytes, so a
 * result can be read straight after the commit.
 *
 * <h2 id="errors">Errors</h2>
 *
 * Every call is checked against the device's limits and the kernel's signature. One that breaks a {@link Rule} throws a
 * {@link ValidationException} and has no effect, where Metal would abort, hang or go wrong in silence. Bad source gives
 * a {@link CompileException}, and work that fails a {@link DeviceFaultException}. These and the other subclasses of
 * {@link MetalException} are unchecked. A null argument is a {@link NullPointerException}.
 *
 * <p>Kernel source is trusted code. On a GPU nothing stops a computed index from passing the end of a buffer, so declare
 * extents, and test on the CPU device, whose {@link KernelChecks} report it.
 *
 * <h2 id="lifetime">Closing and threads</h2>
 *
 * Closing an object frees it at once, or when the last recorded or running work that uses it ends. {@code close()}
 * throws nothing, and may be called twice. Closing a device closes all that it made, and what is never closed is freed
 * after it becomes unreachable.
 *
 * <p>Every type may be shared between threads, except that an encoder or a batch records only on the thread that made
 * it.
 *
 * <h2 id="notes">Reading these pages</h2>
 *
 * Under a method, <b>Rules</b> lists the rules that it enforces. <b>In Metal</b> names the Objective-C messages that do
 * its work on a Mac, which may be sent at another time: an encoder's at the commit, a descriptor's when it is used, and
 * a getter's when its object was made. The <a href="../../../module-summary.html#map">module's page</a>
 * has the map the other way round. The messages below serve all calls alike.
 *
 * @metal function objc_getClass sel_registerName objc_autoreleasePoolPush objc_autoreleasePoolPop (every call)
 * @metal NSObject new alloc retain release respondsToSelector: (every call)
 * @metal NSString stringWithUTF8String: UTF8String (names, labels and source text)
 * @metal NSArray arrayWithObjects:count: count objectAtIndex: (lists of devices, kernels, parameters and tensors)
 * @metal NSDictionary allValues (the function constants of a kernel)
 * @metal NSURL fileURLWithPath: (the paths of packages and traces)
 */
@NullMarked
package io.github.metaljava;

import org.jspecify.annotations.NullMarked;
