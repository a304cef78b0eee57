//! The link that visitors open, and its QR code.

use std::net::{IpAddr, SocketAddr};

use qrcodegen::{QrCode, QrCodeEcc};

/// The links to a site that listens at `address`, the likeliest first. Where that is "any", they
/// come from this machine's own list of its interfaces: nothing is sent to find out.
pub fn links(address: SocketAddr) -> Vec<String> {
    let mut ips = vec![address.ip()];
    if address.ip().is_unspecified() {
        let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
        let usable = interfaces.iter().filter(|it| !it.is_link_local()).map(|it| it.ip());
        ips = usable.filter(|ip| ip.is_ipv4() || address.is_ipv6()).collect();
        ips.sort_by_key(unlikeliness);
        if ips.first().is_some_and(|ip| !ip.is_loopback()) {
            ips.retain(|ip| !ip.is_loopback());
        }
    }
    ips.into_iter().map(|ip| format!("http://{}/", SocketAddr::new(ip, address.port()))).collect()
}

/// A room's network is mostly 192.168 or 10. 172.16 and on is where containers have theirs.
fn unlikeliness(ip: &IpAddr) -> u8 {
    match ip {
        _ if ip.is_loopback() => 4,
        IpAddr::V6(_) => 3,
        IpAddr::V4(ip) if ip.is_private() && ip.octets()[0] == 172 => 2,
        IpAddr::V4(ip) => u8::from(!ip.is_private()),
    }
}

/// `link` as a QR code in block characters, two rows to a line. Blocks are the light modules, as
/// most terminals are dark; phones read it either way.
pub fn qr_code(link: &str) -> String {
    const MARGIN: i32 = 2;
    let Ok(code) = QrCode::encode_text(link, QrCodeEcc::Low) else { return String::new() };
    let span = -MARGIN..code.size() + MARGIN;
    let line = |y: i32| -> String {
        let block = |x: i32| match (code.get_module(x, y), code.get_module(x, y + 1)) {
            (false, false) => '█',
            (false, true) => '▀',
            (true, false) => '▄',
            (true, true) => ' ',
        };
        span.clone().map(block).collect()
    };
    span.clone().step_by(2).map(line).collect::<Vec<_>>().join("\n")
}
