;; A proxy-wasm filter that answers 403 unless the request has an authorization header.
(module
  (import "env" "proxy_get_header_map_value" (func $get_header (param i32 i32 i32 i32 i32) (result i32)))
  (import "env" "proxy_send_local_response" (func $respond (param i32 i32 i32 i32 i32 i32 i32 i32) (result i32)))
  (memory (export "memory") 1)
  (data (i32.const 16) "authorization")
  (data (i32.const 32) "sign in first")

  (func (export "proxy_abi_version_0_2_1"))
  (func (export "proxy_on_context_create") (param i32 i32))
  ;; Envoy copies header values here. They are never read, so one buffer will do.
  (func (export "proxy_on_memory_allocate") (param i32) (result i32) (i32.const 1024))

  (func (export "proxy_on_request_headers") (param i32 i32 i32) (result i32)
    ;; Map 0 is the request's headers, and result 0 means found.
    (if (i32.eqz (call $get_header (i32.const 0) (i32.const 16) (i32.const 13) (i32.const 4) (i32.const 8)))
      (then (return (i32.const 0))))
    (drop (call $respond
      (i32.const 403)
      (i32.const 0) (i32.const 0)    ;; no details
      (i32.const 32) (i32.const 13)  ;; the body
      (i32.const 0) (i32.const 0)    ;; no headers
      (i32.const -1)))               ;; no gRPC status
    (i32.const 1)))
