// A message as mail programs and help desks send it, above a signature and an earlier mail. All names are made up.
const html = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll("\n", "<br>");
const prefixed = (text) => text.replace(/^/gm, "> ");

const SIGNATURE = "Kind regards,\nAda Byrne\nHead of Accounts Payable | Example Freight Ltd\n+44 20 7946 0000";
const DISCLAIMER =
  "This email and any attachments are confidential and intended solely for the addressee. If you have received it in error, please delete it.";
const WROTE = "On Mon, Mar 2, 2026 at 9:15 AM Ada Byrne <ada@example.com> wrote:";
const FIELDS =
  "From: Ada Byrne <ada@example.com>\nSent: Monday, March 2, 2026 9:15 AM\nTo: Support\nSubject: A question";

const word = (text) =>
  text
    .split("\n")
    .map(
      (line) => `<p class="MsoNormal"><span style="font-size:11.0pt">${html(line) || "&nbsp;"}<o:p></o:p></span></p>`,
    )
    .join("\n");

const comment = (text, time) =>
  `<table width="100%" cellpadding="0" role="presentation"><tr><td style="padding:15px 0;border-top:1px dotted #c5c5c5">
<p style="font-size:15px"><strong>Ada Byrne</strong></p><p style="color:#bbb">${time}</p>
<div class="zd-comment" dir="auto"><p>${html(text)}</p></div></td></tr></table>`;

export const WRAPPERS = {
  Outlook: (text, earlier) =>
    `<html xmlns:o="urn:schemas-microsoft-com:office:office"><head><meta charset="utf-8">
<style><!-- p.MsoNormal {margin:0cm;font-family:"Calibri",sans-serif;} --></style></head>
<body lang="EN-GB"><div class="WordSection1">${word(`Hi team,\n\n${text}\n\n${SIGNATURE}\n\n${DISCLAIMER}`)}
<div style="border:none;border-top:solid #E1E1E1 1.0pt"><p class="MsoNormal">${html(FIELDS)}</p></div>
${word(`${earlier}\n\n${SIGNATURE}`)}</div></body></html>`,
  Gmail: (text, earlier) =>
    `<div dir="ltr"><div>${html(text)}</div><div><br></div><span class="gmail_signature_prefix">-- </span><br><div class="gmail_signature">Ada Byrne<br><a href="https://example.com/freight">Example Freight</a></div></div><br><div class="gmail_quote"><div dir="ltr" class="gmail_attr">${html(WROTE)}<br></div><blockquote class="gmail_quote" style="margin:0px 0px 0px 0.8ex;padding-left:1ex"><div dir="ltr">${html(earlier)}</div></blockquote></div>`,
  "Apple Mail": (text, earlier) =>
    `<html><head><meta http-equiv="content-type" content="text/html; charset=utf-8"></head><body dir="auto">${html(text)}<br><br><div dir="ltr">Sent from my iPhone</div><div dir="ltr"><br><blockquote type="cite">On 2 Mar 2026, at 09:15, Ada Byrne &lt;ada@example.com&gt; wrote:<br><br></blockquote></div><blockquote type="cite"><div dir="ltr">\ufeff${html(earlier)}</div></blockquote></body></html>`,
  "help desk": (text, earlier) =>
    `<!DOCTYPE html><html><body><div style="color:#b5b5b5">##- Please type your reply above this line -##</div>
<p>Your request (4821) has been updated. To add additional comments, reply to this email.</p>
${comment(text, "Mar 9, 2026, 14:02 GMT")}${comment(earlier, "Mar 2, 2026, 09:15 GMT")}
<div style="color:#9e9e9e">This email is a service from Example Freight.</div><img src="https://example.com/open.gif"></body></html>`,
  "plain reply": (text, earlier) => `Hello,\n\n${text}\n\nThanks,\nAda\n\n${WROTE}\n${prefixed(`${earlier}\n\nAda`)}`,
  "plain Outlook": (text, earlier) =>
    `${text}\n\n${SIGNATURE}\n\n-----Original Message-----\n${FIELDS}\n\n${earlier}`.replaceAll("\n", "\r\n"),
};
