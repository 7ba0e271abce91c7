;; A proxy-wasm filter that marks each response with an x-wasm header, and traps on request.
;; WasmModule fills in the words in capitals.
(module
  (import "env" "proxy_get_header_map_value" (func $get_header (param i32 i32 i32 i32 i32) (result i32)))
  (import "env" "proxy_add_header_map_value" (func $add_header (param i32 i32 i32 i32 i32) (result i32)))
  (memory (export "memory") 1)
  (data (i32.const 16) "x-trap")
  (data (i32.const 32) "x-wasm")
  (data (i32.const 48) "STAMP")

  (func (export "proxy_abi_version_0_2_1"))
  (func (export "proxy_on_context_create") (param i32 i32))
  ;; Envoy copies header values here. They are never read, so one buffer will do.
  (func (export "proxy_on_memory_allocate") (param i32) (result i32) (i32.const 1024))

  (func (export "proxy_on_request_headers") (param i32 i32 i32) (result i32)
    ;; Map 0 is the request's headers, and result 0 means found.
    (if (i32.eqz (call $get_header (i32.const 0) (i32.const 16) (i32.const 6) (i32.const 4) (i32.const 8)))
      (then unreachable))
    (i32.const 0))

  (func (export "proxy_on_response_headers") (param i32 i32 i32) (result i32)
    ;; Map 2 is the response's headers.
    (drop (call $add_header (i32.const 2) (i32.const 32) (i32.const 6) (i32.const 48) (i32.const STAMP_LENGTH)))
    (i32.const 0)))
