-- Encrypted bytes do not compress, and the attempt would slow every webhook.
ALTER TABLE "Delivery" ALTER COLUMN "sealedBody" SET STORAGE EXTERNAL;
