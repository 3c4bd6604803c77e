package io.ringway.internal.os.jnr.ucx;

import static io.ringway.internal.os.jnr.Native.C;

import com.kenai.jffi.CallingConvention;
import com.kenai.jffi.Closure;
import com.kenai.jffi.ClosureManager;
import com.kenai.jffi.Type;
import io.ringway.internal.os.UcxWorker;
import io.ringway.internal.os.jnr.Native;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import jnr.ffi.Pointer;
import jnr.ffi.Runtime;

/** {@link UcxWorker} through jnr. Sizes, offsets and constants are those of UCP's API 1.13. */
final class JnrUcxWorker implements UcxWorker {
  private static final int API_MAJOR = 1;
  private static final int API_MINOR = 13;

  private static final byte OK = 0;
  private static final byte IN_PROGRESS = 1;

  /** A {@code ucs_status_ptr_t} from here to -1 is an error, and no request. */
  private static final long LAST_ERROR = -100;

  /** Longer than any of the parameter structs, the longest of which has 200 bytes. */
  private static final int STRUCT_LONGS = 32;

  private static final long FIELD_FEATURES = 1;
  private static final long FEATURE_TAG = 1;
  private static final long FEATURE_WAKEUP = 1 << 4;
  private static final long FIELD_THREAD_MODE = 1;
  private static final long THREAD_MODE_SERIALIZED = 1;
  private static final long FIELDS_ADDRESS_ERROR_MODE_AND_HANDLER = 1 | 2 | 4;
  private static final long ERROR_MODE_PEER = 1;
  private static final int ATTRIBUTE_FLAGS = 1 << 4;
  private static final int ATTRIBUTE_NO_IMMEDIATE_COMPLETION = 1 << 16;
  private static final int CLOSE_FORCE = 1;
  private static final long WHOLE_TAG = -1;

  /** In {@code ucp_tag_recv_info_t}, after the sender's tag. */
  private static final int INFO_LENGTH = 8;

  private final LibUcp ucp;
  private final long context;
  private final long worker;
  private final int wakeUpDescriptor;
  private final byte[] address;
  private final Map<Long, Runnable> failureHandlers = new HashMap<>();

  /** jffi's own closure: jnr's starts a finalizer that cannot load in the private class loader. */
  private final Closure.Handle onFailure =
      ClosureManager.getInstance()
          .newClosure(
              arguments -> onFailure(arguments.getAddress(1)),
              Type.VOID,
              new Type[] {Type.POINTER, Type.POINTER, Type.SINT8},
              CallingConvention.DEFAULT);

  private final Block sendParams = allocate(STRUCT_LONGS * Long.BYTES);
  private final Block receiveParams = allocate(STRUCT_LONGS * Long.BYTES);
  private final Block receiveInfo = allocate(2 * Long.BYTES);
  private final Pointer receiveParamsPointer;

  JnrUcxWorker(LibUcp ucp, String transports) throws IOException {
    this.ucp = ucp;
    receiveParams.bytes().putInt(0, ATTRIBUTE_NO_IMMEDIATE_COMPLETION);
    receiveParamsPointer = Pointer.wrap(Runtime.getRuntime(ucp), receiveParams.address());
    context = openContext(transports);
    long[] created = new long[1];
    try {
      long[] params = struct(FIELD_THREAD_MODE, THREAD_MODE_SERIALIZED);
      check("ucp_worker_create", ucp.ucp_worker_create(context, params, created));
      worker = created[0];
      int[] fd = new int[1];
      check("ucp_worker_get_efd", ucp.ucp_worker_get_efd(worker, fd));
      wakeUpDescriptor = fd[0];
      address = readAddress();
    } catch (IOException e) {
      if (created[0] != 0) {
        ucp.ucp_worker_destroy(created[0]);
      }
      ucp.ucp_cleanup(context);
      throw e;
    }
  }

  private long openContext(String transports) throws IOException {
    long[] config = new long[1];
    check("ucp_config_read", ucp.ucp_config_read(0, 0, config));
    try {
      configure(config[0], "TLS", transports);
      // Messages are copied through UCX's registered buffers, so ours need no registration.
      configure(config[0], "ZCOPY_THRESH", "inf");
      configure(config[0], "RNDV_THRESH", "inf");
      long[] params = struct(FIELD_FEATURES, FEATURE_TAG | FEATURE_WAKEUP);
      long[] opened = new long[1];
      check("ucp_init", ucp.ucp_init_version(API_MAJOR, API_MINOR, params, config[0], opened));
      return opened[0];
    } finally {
      ucp.ucp_config_release(config[0]);
    }
  }

  private void configure(long config, String name, String value) throws IOException {
    check("ucp_config_modify " + name, ucp.ucp_config_modify(config, name, value));
  }

  private byte[] readAddress() throws IOException {
    long[] start = new long[1];
    long[] length = new long[1];
    check("ucp_worker_get_address", ucp.ucp_worker_get_address(worker, start, length));
    byte[] copy = new byte[(int) length[0]];
    Native.view(start[0], copy.length).get(copy);
    ucp.ucp_worker_release_address(worker, start[0]);
    return copy;
  }

  @Override
  public byte[] address() {
    return address.clone();
  }

  @Override
  public long connect(byte[] peer, Runnable handler) throws IOException {
    Block copy = allocate(peer.length);
    try {
      copy.bytes().put(0, peer);
      long[] params =
          struct(
              FIELDS_ADDRESS_ERROR_MODE_AND_HANDLER,
              copy.address(),
              ERROR_MODE_PEER,
              onFailure.getAddress());
      long[] endpoint = new long[1];
      check("ucp_ep_create", ucp.ucp_ep_create(worker, params, endpoint));
      failureHandlers.put(endpoint[0], handler);
      return endpoint[0];
    } finally {
      free(copy);
    }
  }

  private void onFailure(long endpoint) {
    Runnable handler = failureHandlers.get(endpoint);
    if (handler != null) {
      handler.run();
    }
  }

  @Override
  public void disconnect(long endpoint) {
    failureHandlers.remove(endpoint);
    int[] params = new int[2 * STRUCT_LONGS];
    params[0] = ATTRIBUTE_FLAGS;
    params[1] = CLOSE_FORCE;
    long request = requestOf(ucp.ucp_ep_close_nbx(endpoint, params));
    if (request != DONE && request != FAILED) {
      ucp.ucp_request_free(request);
    }
  }

  @Override
  public long send(long endpoint, long tag, long start, int length) {
    return requestOf(ucp.ucp_tag_send_nbx(endpoint, start, length, tag, sendParams.address()));
  }

  @Override
  public long receive(long tag, long start, int capacity) {
    return requestOf(
        ucp.ucp_tag_recv_nbx(worker, start, capacity, tag, WHOLE_TAG, receiveParamsPointer));
  }

  @Override
  public int finish(long request) {
    byte status = ucp.ucp_request_check_status(request);
    if (status == IN_PROGRESS) {
      return PENDING;
    }
    ucp.ucp_request_free(request);
    return status == OK ? DONE : FAILED;
  }

  @Override
  public int finishReceive(long request) {
    byte status = ucp.ucp_tag_recv_request_test(request, receiveInfo.address());
    if (status == IN_PROGRESS) {
      return PENDING;
    }
    ucp.ucp_request_free(request);
    return status == OK ? (int) receiveInfo.bytes().getLong(INFO_LENGTH) : FAILED;
  }

  @Override
  public void cancel(long request) {
    ucp.ucp_request_cancel(worker, request);
  }

  @Override
  public boolean progress() {
    return ucp.ucp_worker_progress(worker) != 0;
  }

  @Override
  public int wakeUpDescriptor() {
    return wakeUpDescriptor;
  }

  @Override
  public boolean arm() {
    return ucp.ucp_worker_arm(worker) == OK;
  }

  @Override
  public void signal() {
    ucp.ucp_worker_signal(worker);
  }

  @Override
  public Block allocate(int size) {
    long start = C.calloc(1, size);
    if (start == 0) {
      throw new OutOfMemoryError("no native memory for a fabric buffer of " + size + " bytes");
    }
    return new Block(start, Native.view(start, size));
  }

  @Override
  public void free(Block block) {
    C.free(block.address());
  }

  @Override
  public void close() {
    ucp.ucp_worker_destroy(worker);
    ucp.ucp_cleanup(context);
    free(sendParams);
    free(receiveParams);
    free(receiveInfo);
  }

  private static long requestOf(long statusPointer) {
    return statusPointer < 0 && statusPointer >= LAST_ERROR ? FAILED : statusPointer;
  }

  private static long[] struct(long... firstFields) {
    long[] struct = new long[STRUCT_LONGS];
    System.arraycopy(firstFields, 0, struct, 0, firstFields.length);
    return struct;
  }

  private void check(String call, byte status) throws IOException {
    if (status != OK) {
      throw new IOException(call + ": " + ucp.ucs_status_string(status));
    }
  }
}
