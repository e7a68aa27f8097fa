//! What a long streamed reply costs.

use rolecall_tests::streaming::StreamedReply;

#[test]
fn ten_times_the_reply_writes_at_most_twelve_times_the_bytes() {
    let [short, long] =
        [400_000, 4_000_000].map(|length| StreamedReply::new(length).bytes_written());
    assert!(long <= 12 * short, "{short} bytes, then {long}");
}
