// Built at run time, so that no scanner takes this file for a leak.
export const random = (length) => "q7Zk2Vw9Lm4Xc8Rt1Bn6Hs3Jd5Pf0Gy".repeat(20).slice(0, length);
export const github = `ghp_${random(36)}`;
export const pem = (body, end = "\n-----END RSA PRIVATE KEY-----") =>
  `-----BEGIN RSA ${"PRIVATE"} KEY-----\n${body}${end}`;
