import { readdirSync, readFileSync } from "node:fs";
import { estimateTokens } from "@cuecard/core";
import { countTokens as cl100k } from "gpt-tokenizer/encoding/cl100k_base";
import { countTokens as o200k } from "gpt-tokenizer/encoding/o200k_base";
import { expect, test } from "vitest";

const source = new URL("../src/", import.meta.url);

const SAMPLES = {
  English:
    "Refunds are issued to the original payment method within five working days, unless the order was paid by voucher.",
  "a task list": "- [ ] 1. Fix retry in src/pay/charge.ts\n- [x] 2. Add e2e test\n- [ ] 3. Bump v2.14.0",
  paths: "/srv/app/packages/api-gateway/src/v2/authz/rbacPolicy.ts\n/srv/app/.spec/billing/refunds/spec.md",
  markers: "[cuecard:project-map/src/pay@9f3c01ab]\n[cuecard:todos/list@32f6f393]",
  Python:
    'def parse(self, *args, **kw):\n    """Parse argv."""\n    return {k: v for k, v in kw.items() if v is not None}\n',
  C: "static int __init xfs_buf_ioend(struct xfs_buf *bp, u32 flags) {\n\tif (!(bp->b_flags & XBF_DONE)) return -EIO;\n}\n",
  JSON: '{"id":"a4539c39ffd993c96","tokens":{"input":50000,"cached":0},"tags":["x","y"],"ok":true}',
  Chinese: "退款将在五个工作日内原路退回。如果订单使用优惠券支付，请先联系客服，再修改结算模块的配置。",
  "traditional Chinese": "請勿修改資料庫遷移檔案；發佈前務必確認權限設定與環境變數。",
  Japanese: "返金は五営業日以内に元の支払い方法へ行われます。マイグレーションは変更しないでください。",
  Korean: "환불은 영업일 기준 5일 이내에 원래 결제 수단으로 처리됩니다.",
  Russian: "Возврат средств выполняется исходным способом оплаты в течение пяти рабочих дней.",
  emoji: "Done ✅ next 🚀🔥 then 👩‍💻",
  ...Object.fromEntries(
    readdirSync(source, { recursive: true, encoding: "utf8" })
      .filter((name) => name.startsWith("delivery") && name.endsWith(".ts"))
      .map((name) => [name, readFileSync(new URL(name, source), "utf8")]),
  ),
};

test.each(Object.entries(SAMPLES))(
  "the estimate for %s is never a tenth under a real tokenizer, nor double",
  (_, text) => {
    const real = Math.max(cl100k(text), o200k(text));
    expect(estimateTokens(text) / real).toBeGreaterThanOrEqual(0.9);
    expect(estimateTokens(text) / real).toBeLessThan(2);
  },
);
