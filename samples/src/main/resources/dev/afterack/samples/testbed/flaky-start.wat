;; A proxy-wasm filter that answers 403 to everything, and whose second and third starts fail.
;; The first start is Envoy's trial. The main thread and the workers follow in any order.
(module
  (import "env" "proxy_get_shared_data" (func $get (param i32 i32 i32 i32 i32) (result i32)))
  (import "env" "proxy_set_shared_data" (func $set (param i32 i32 i32 i32 i32) (result i32)))
  (import "env" "proxy_send_local_response" (func $respond (param i32 i32 i32 i32 i32 i32 i32 i32) (result i32)))
  (memory (export "memory") 1)
  (data (i32.const 16) "starts")

  (func (export "proxy_abi_version_0_2_1"))
  (func (export "proxy_on_context_create") (param i32 i32))
  (func (export "proxy_on_memory_allocate") (param i32) (result i32) (i32.const 1024))

  ;; The length of the shared value counts the starts. Its address, length and version land at 0, 4 and 8.
  (func (export "proxy_on_vm_start") (param i32 i32) (result i32) (local $start i32)
    (loop $retry
      (drop (call $get (i32.const 16) (i32.const 6) (i32.const 0) (i32.const 4) (i32.const 8)))
      (local.set $start (i32.add (i32.load (i32.const 4)) (i32.const 1)))
      (br_if $retry
        (call $set (i32.const 16) (i32.const 6) (i32.const 1024) (local.get $start) (i32.load (i32.const 8)))))
    (i32.and (i32.ne (local.get $start) (i32.const 2)) (i32.ne (local.get $start) (i32.const 3))))

  (func (export "proxy_on_request_headers") (param i32 i32 i32) (result i32)
    (drop (call $respond
      (i32.const 403)
      (i32.const 0) (i32.const 0)    ;; no details
      (i32.const 0) (i32.const 0)    ;; no body
      (i32.const 0) (i32.const 0)    ;; no headers
      (i32.const -1)))               ;; no gRPC status
    (i32.const 1)))
