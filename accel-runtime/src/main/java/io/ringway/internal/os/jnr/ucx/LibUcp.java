package io.ringway.internal.os.jnr.ucx;

import jnr.ffi.Pointer;
import jnr.ffi.annotations.In;
import jnr.ffi.annotations.Out;

/**
 * libucp, as ucp/api/ucp.h declares it. A pointer or a size is a long, and a {@code ucs_status_t}
 * is one byte. A parameter struct is an array of longs, since UCX reads only the fields in its
 * mask.
 *
 * <p>No method may take exactly six primitives: on x86-64, jnr-ffi's stub for that shape corrupts
 * the sixth. Make one of them a {@link Pointer}.
 */
public interface LibUcp {
  String ucp_get_version_string();

  String ucs_status_string(int status);

  byte ucp_config_read(long noPrefix, long noFile, @Out long[] config);

  byte ucp_config_modify(long config, String name, String value);

  void ucp_config_release(long config);

  byte ucp_init_version(int major, int minor, @In long[] params, long config, @Out long[] context);

  void ucp_cleanup(long context);

  byte ucp_worker_create(long context, @In long[] params, @Out long[] worker);

  void ucp_worker_destroy(long worker);

  byte ucp_worker_get_address(long worker, @Out long[] address, @Out long[] length);

  void ucp_worker_release_address(long worker, long address);

  byte ucp_worker_get_efd(long worker, @Out int[] fd);

  int ucp_worker_progress(long worker);

  byte ucp_worker_arm(long worker);

  byte ucp_worker_signal(long worker);

  byte ucp_ep_create(long worker, @In long[] params, @Out long[] endpoint);

  long ucp_ep_close_nbx(long endpoint, @In int[] params);

  long ucp_tag_send_nbx(long endpoint, long buffer, long count, long tag, long params);

  long ucp_tag_recv_nbx(long worker, long buffer, long count, long tag, long mask, Pointer params);

  byte ucp_tag_recv_request_test(long request, long info);

  byte ucp_request_check_status(long request);

  void ucp_request_cancel(long worker, long request);

  void ucp_request_free(long request);
}
