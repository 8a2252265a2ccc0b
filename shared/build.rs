//! Tells the tests which instructions this machine has, so that those it cannot run show as ignored.
//! The library itself asks at run time.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!(r#"cargo::rustc-check-cfg=cfg(host_has, values("avx2", "avx512"))"#);
    #[cfg(target_arch = "x86_64")]
    for (name, is_there) in [
        ("avx2", is_x86_feature_detected!("avx2")),
        ("avx512", is_x86_feature_detected!("avx512vl")),
    ] {
        if is_there {
            println!(r#"cargo::rustc-cfg=host_has="{name}""#);
        }
    }
}
